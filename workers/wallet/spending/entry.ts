// From a checked transaction to its entry in the outbox, and from an entry to what callers see of it.
import type { OwnOutput } from '../../protocol/account-types';
import type { TransactionCheck } from '../../protocol/ledger-types';
import { parseAddress } from '../address';
import { VOTE_ORDERS } from '../governance-text';
import { figuresOf } from '../rows';
import type { Sent } from '../spending-api';
import type { Account } from '../wallet-api';
import type { AccountCheck } from './check';
import { drepOf } from './governing';
import type { PendingState } from './pending-state';
import { movedBy, payoutsOf } from './payouts';
import { placeOf } from './places';
import { paidBy } from './repeats';
import { concernsAccount, type SentEntry } from './sent-records';
import { without } from './without';

export function stakeChangesOf({ certificates }: TransactionCheck, address: string | undefined) {
  return certificates.flatMap(({ subject, deposit, registered, pool, drep }) => {
    const registration = registered !== undefined && { registered, deposit: registered ? deposit : '0' };
    return subject === address ? [{ ...registration, ...(pool && { pool }), ...(drep && { drep }) }] : [];
  });
}

/** What a transaction does with the account's stake key and DRep key. */
function deedsOf({ valid, certificates, votes }: TransactionCheck, account: Account): string[] {
  if (!valid) return [];
  const subjects = [account.stake?.address, account.kind === 'account' && drepOf(account).id];
  return [
    ...certificates.filter(({ subject }) => subjects.includes(subject)).map(({ action }) => action),
    ...votes.filter(({ own }) => own).map(({ vote }) => VOTE_ORDERS[vote]),
  ];
}

/** A transaction that passed its check, as it concerns an account. */
export function entryOf(cbor: string, check: AccountCheck, account: Account, pendingState: PendingState) {
  const { id } = check;
  const { inputs, outputs } = movedBy(check);
  const stakeAddress = check.valid ? account.stake?.address : undefined;

  const spends = inputs.map((input): SentEntry['spends'][number] => {
    if (!pendingState.output(placeOf(input))) return { place: placeOf(input), whose: 'foreign' };
    return {
      place: placeOf(input),
      whose: account.transaction(input.tx) || pendingState.isPending(input) ? 'own' : 'old',
    };
  });
  const own = outputs.filter(({ address }) => account.owns(address));
  const makes = own.map(({ index, address, lovelace, assets }): OwnOutput => {
    const key = account.pathOf(parseAddress(address).payment!.hash);
    const { cbor: whole, scriptSize } = check.outputs[index] ?? {};
    const attachments = { ...(whole && { cbor: whole }), ...(scriptSize !== undefined && { scriptSize }) };
    return { tx: id, index, address, lovelace, assets, ...(key && { key }), ...attachments };
  });
  // Having passed, it has no unknown input.
  const change = check.valid ? check.effect.ifScriptsPass! : check.effect.ifScriptsFail!;
  const { net, assets, withdrawn } = figuresOf({ ...change, fee: check.fee });
  const payouts = payoutsOf(check, account);

  const { slot = 0, height = 0 } = account.parameters.tip ?? {};
  return {
    id,
    cbor,
    state: 'pending',
    sentAt: Date.now(),
    sentAfter: { slot, height },
    expiresSlot: check.expiresSlot,
    expiresAt: check.expiresAt,
    takenBy: [],
    net,
    assets,
    fee: check.fee,
    withdrawn,
    certificates: deedsOf(check, account),
    recipients: [...new Set(payouts.map(({ address }) => address))],
    spends,
    makes,
    payouts: spends.some(({ whose }) => whose !== 'foreign') ? payouts : [],
    stakeChanges: stakeChangesOf(check, stakeAddress),
  } satisfies SentEntry;
}

/** An unknown outcome is news only for one of the account's own that was never seen to settle. */
export const isListed = (entry: SentEntry) =>
  !entry.forgotten && (entry.state !== 'unknown' || (entry.settledAt === undefined && concernsAccount(entry)));

const PRIVATE = ['spends', 'makes', 'payouts', 'stakeChanges', 'offerTo'] as const;
const BOOKKEEPING = ['settledAt', 'settledSlot', 'final', 'forgotten', 'separate'] as const;

export function shown(entry: SentEntry, all: SentEntry[], pendingState: PendingState): Sent {
  const [blocked, substitute] = [pendingState.blocked.get(entry.id), paidBy(entry, all)];
  return {
    ...without(entry, ...PRIVATE, ...BOOKKEEPING),
    ...(!entry.offerTo && { saved: true }),
    ...(pendingState.waitingForSaved.has(entry.id) && { waitsForSaved: true }),
    ...(blocked && { blocked }),
    ...(substitute && { paidBy: substitute.id }),
  };
}
