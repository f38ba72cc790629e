// What to do, and what to say, when an account's outputs are too little for a draft.
import type { StakeState } from '../../protocol/account-types';
import { WalletError } from '../../base/wallet-errors';
import type { Intent } from '../spending-api';
import { formatTokens, tokenTitle, unitOf } from '../tokens/wording';
import { adaText } from '../typed-amount';
import type { Account } from '../wallet-api';
import type { PendingState } from './pending-state';
import { needsDRep } from './staking';

interface Funds {
  account: Account;
  pendingState: PendingState;
  stake: StakeState;
  /** The outputs that the draft could spend. */
  coins: unknown[];
}

const lacksMoney = (error: unknown): error is WalletError =>
  error instanceof WalletError && error.code === 'notEnoughMoney';

const lacksAda = (error: unknown) => lacksMoney(error) && error.details.asset === undefined;

/** Whether to try again with a withdrawal. A transaction needs an input, whatever it withdraws. */
export function rewardsCouldHelp(error: unknown, intent: Intent, { account, stake }: Funds): boolean {
  const isOpen = intent.withdraw === undefined && !intent.deregister && intent.everythingTo === undefined;
  return lacksAda(error) && isOpen && stake.rewardBalance !== '0' && !needsDRep(stake, account.parameters);
}

function rewardsNote({ withdraw }: Intent, { account, stake }: Funds): string | undefined {
  if (stake.rewardBalance === '0') return undefined;
  const rewards = `Your rewards of ${adaText(stake.rewardBalance)} ada`;
  if (needsDRep(stake, account.parameters)) {
    return `${rewards} can be spent once your vote is delegated: choose a DRep, or abstain.`;
  }
  return withdraw === false
    ? `${rewards} are not counted, since it does not withdraw them.`
    : `${rewards} are counted.`;
}

function choiceNote({ inputs }: Intent, { pendingState, coins }: Funds): string | undefined {
  if (coins.length === pendingState.available().length) return undefined;
  return inputs ? 'Only the outputs that you chose are counted.' : 'Your frozen outputs are not counted.';
}

function pendingNote({ pendingState }: Funds): string | undefined {
  if (pendingState.ready.length + pendingState.blocked.size === 0) return undefined;
  return 'What your pending transactions spend is not counted.';
}

function tokenNote({ details: { asset, shortfall } }: WalletError, { account }: Funds): string | undefined {
  if (asset === undefined || shortfall === undefined) return undefined;
  const info = account.tokens.info(asset);
  return `You need ${formatTokens(shortfall, info)} more of the token ${tokenTitle(info)}, in ${unitOf(info)}.`;
}

/** Adds to a failure for lack of money where the rest of the account's money is. Any other failure stays as it is. */
export function explained(error: unknown, intent: Intent, funds: Funds): unknown {
  if (!lacksMoney(error)) return error;
  const notes = [
    lacksAda(error) && (!intent.inputs || intent.withdraw) ? rewardsNote(intent, funds) : undefined,
    choiceNote(intent, funds),
    pendingNote(funds),
  ];
  return new WalletError(
    error.code,
    [tokenNote(error, funds), error.message, ...notes].filter(Boolean).join(' '),
    error.details,
  );
}
