// From an intent to an unsigned transaction.
import { hex } from '@scure/base';
import type { OwnOutput, StakeState } from '../../protocol/account-types';
import { PerdixError } from '../../base/errors';
import type { Client } from '../../client/client-api';
import type { ChainParameters } from '../../protocol/ledger-types';
import { parseAddress, readAddress } from '../address';
import { momentOf } from '../../client/calendar';
import { inField, WalletError } from '../../base/wallet-errors';
import { Holdings } from '../holdings';
import type { Draft, Intent, Payment } from '../spending-api';
import type { Account } from '../wallet-api';
import { COLLATERAL, collateralAmong } from './collateral';
import { encodeTransaction } from './encoding';
import type { Frozen } from './frozen';
import type { Demand, Plan } from './funding';
import { governingOf } from './governing';
import { messageLines } from './message';
import { encodeMetadata } from './metadata';
import { PendingState } from './pending-state';
import { paymentOutputs, type Output } from './outputs';
import { Conflicts, recentlyPaid, twinsOf } from './repeats';
import { selectAll, selectToPay } from './coin-selection';
import type { SentEntry } from './sent-records';
import { explained, rewardsCouldHelp } from './shortfall';
import { stakingOf } from './staking';
import { Witnesses } from './witnesses';

const LIFETIME_MS = 2 * 3_600_000;
/** Time to review, sign and meet a few blocks. */
const LEAST_LIFETIME_MS = 5 * 60_000;

function outputsOf({ address, lovelace, assets }: Payment, parameters: ChainParameters): Output[] {
  const to = readAddress(address, parameters);
  return paymentOutputs(to, { lovelace: lovelace ?? to.lovelace, assets }, parameters);
}

/**
 * Counted from the clock, or from the tip if the clock is behind it. The next epoch's reward voids a transaction that
 * `takesRewards`, so by default that one holds its inputs no longer than the epoch lasts.
 */
export function expiryOf(intent: Intent, { epoch, tip }: ChainParameters, takesRewards: boolean): number {
  const { lifetimeMs = LIFETIME_MS } = intent;
  const now = Math.max(epoch.firstSlot + Math.floor((Date.now() - epoch.startTime) / epoch.slotMs), tip?.slot ?? 0);
  const after = (ms: number) => now + Math.ceil(ms / epoch.slotMs);
  if (!takesRewards || intent.lifetimeMs !== undefined) return after(lifetimeMs);
  const epochEnd = now - ((now - epoch.firstSlot) % epoch.slots) + epoch.slots;
  return Math.min(after(lifetimeMs), Math.max(epochEnd, after(LEAST_LIFETIME_MS)));
}

/**
 * Each of these is spent only if the outputs before it will not do: an output of a pending transaction, whose fate the
 * draft would share; the collateral; and an output with a datum or a script, which someone put there for a purpose.
 */
function choose(demand: Demand, pendingState: PendingState, coins: OwnOutput[]): Plan {
  const collateral = collateralAmong(coins);
  const anyPending = pendingState.ready.length > 0;
  const tiers: ((coin: OwnOutput) => boolean)[] = [
    (coin) => coin.cbor === undefined && coin !== collateral && !(anyPending && pendingState.isPending(coin)),
    (coin) => coin.cbor === undefined && coin !== collateral,
    (coin) => coin.cbor === undefined,
  ];
  let tried: number | undefined;
  // Each tier costs a pass over all outputs, and the first nearly always does.
  for (const isInTier of tiers) {
    const some = coins.filter(isInTier);
    if (some.length === coins.length) break;
    if (some.length === tried) continue;
    tried = some.length;
    try {
      const plan = selectToPay(demand, some);
      if (plan.dust === 0n) return plan;
    } catch (error) {
      if (!(error instanceof WalletError)) throw error;
    }
  }
  return selectToPay(demand, coins);
}

function leftBy({ inputs }: Plan, coins: OwnOutput[], rewards: bigint): Pick<Draft, 'left'> {
  if (inputs.length === coins.length && rewards === 0n) return {};
  const [spent, held] = [new Set(inputs), new Holdings()];
  for (const coin of coins) if (!spent.has(coin)) held.add(coin);
  const outputs = coins.length - inputs.length;
  return { left: { outputs, lovelace: String(held.lovelace), assets: held.assets, rewards: String(rewards) } };
}

export const inLedgerOrder = (inputs: OwnOutput[]) =>
  inputs.toSorted((a, b) => (a.tx === b.tx ? a.index - b.index : a.tx < b.tx ? -1 : 1));

/** What a draft is made from, besides its intent. */
interface Basis {
  account: Account;
  client: Client;
  pendingState: PendingState;
  stake: StakeState;
  payments: Output[];
  /** The outputs that it may spend. */
  coins: OwnOutput[];
  /** Those that it must: the user's choice, or those by which it conflicts with the payments that it repeats. */
  required: OwnOutput[];
}

async function build(intent: Intent, { account, client, pendingState, stake, payments, coins, required }: Basis) {
  const { parameters } = account;
  const { features } = parameters;
  const everythingTo = intent.everythingTo === undefined ? undefined : readAddress(intent.everythingTo, parameters);
  const governing = await governingOf(intent, account, pendingState.ready, client);
  const staking = await stakingOf(intent, stake, parameters, client, governing);
  const metadata = encodeMetadata(intent.metadata, messageLines(intent.message ?? ''));
  if (payments.length === 0 && !everythingTo && !staking && !governing && !metadata && !intent.collateral) {
    throw new PerdixError('input', 'This transaction would do nothing.');
  }

  const deposit = (staking?.deposit ?? 0n) + (governing?.deposit ?? 0n);
  const refund = (staking?.refund ?? 0n) + (governing?.refund ?? 0n);
  const withdrawn = staking?.withdrawn ?? 0n;
  const takesRewards = withdrawn > 0n || staking?.refund !== undefined;
  const frame = { features, expiresSlot: expiryOf(intent, parameters, takesRewards), staking, governing, metadata };
  const home = parseAddress(pendingState.changeAddress());
  const collateral = intent.collateral ? paymentOutputs(home, { lovelace: String(COLLATERAL) }, parameters) : [];
  const demand: Demand = {
    parameters,
    payments: [...payments, ...collateral],
    required,
    restTo: everythingTo ?? home,
    credit: withdrawn + refund - deposit,
    withStakeKey: staking !== undefined,
    withDRepKey: governing !== undefined,
    emptySize: encodeTransaction({ ...frame, inputs: [], outputs: [], fee: 0n }).bytes.length,
  };
  const plan = everythingTo ? selectAll(demand, coins) : choose(demand, pendingState, coins);

  const inputs = inLedgerOrder(plan.inputs);
  const outputs = [...demand.payments, ...plan.rest];
  const { id, bytes } = encodeTransaction({ ...frame, inputs, outputs, fee: plan.fee });
  return {
    id,
    cbor: hex.encode(bytes),
    fee: String(plan.fee),
    dust: String(plan.dust),
    deposit: String(deposit),
    refund: String(refund),
    withdrawn: String(withdrawn),
    inputs,
    outputs: outputs.map(({ to, lovelace, assets }, at) => {
      return {
        address: to.address,
        lovelace: String(lovelace),
        assets,
        change: at >= payments.length && (!everythingTo || at < demand.payments.length),
      };
    }),
    signers: inputs.reduce(
      (witnesses, input) => witnesses.add(input),
      new Witnesses(demand.withStakeKey, demand.withDRepKey),
    ).paths,
    expiresSlot: frame.expiresSlot,
    expiresAt: momentOf(frame.expiresSlot, parameters).time,
    ...(everythingTo && leftBy(plan, coins, intent.inputs ? 0n : BigInt(stake.rewardBalance) - withdrawn)),
  };
}

function refuseIfImpossible({ message = '' }: Intent, { kind, stake, parameters }: Account): void {
  const { era, features, maxTxSize } = parameters;
  if (kind !== 'account' || !stake) {
    throw new WalletError('noKeys', 'This wallet watches an address, and knows no keys with which to spend from it.');
  }
  if (!features.coinsPerUtxoByte) {
    throw new PerdixError('unsupported', `The verified chain is still in the ${era} era. Let it sync before you send.`);
  }
  if (message.length > maxTxSize) throw new WalletError('tooLarge', 'The message is too long for a transaction.');
}

/** `sent` is the account's outbox. */
export async function draft(
  asked: Intent,
  account: Account,
  { sent, frozen }: { sent: SentEntry[]; frozen: Frozen },
  client: Client,
): Promise<Draft> {
  const intent = asked.inputs && !asked.deregister ? { ...asked, withdraw: asked.withdraw ?? false } : asked;
  refuseIfImpossible(intent, account);
  const payments = (intent.payments ?? []).flatMap((payment, at, all) => {
    const title = all.length > 1 ? `Payment ${at + 1}` : undefined;
    return inField(`payments[${at}]`, title, () => outputsOf(payment, account.parameters));
  });
  const payouts = payments.map(({ to, lovelace, assets }) => ({
    address: to.address,
    lovelace: `${lovelace}`,
    assets,
  }));
  const twins = intent.again ? [] : twinsOf(payouts, sent);
  const pendingState = new PendingState(account, sent, twins);
  const available = pendingState.available();
  const coins = intent.inputs ? frozen.chosenAmong(available, intent.inputs) : frozen.without(available);
  const conflicting = twins.length > 0 ? await new Conflicts(sent, account, client).choose(twins, coins) : [];
  const required = intent.inputs ? coins : conflicting;
  const basis = { account, client, pendingState, stake: pendingState.stake()!, payments, coins, required };

  const built = await build(intent, basis)
    .catch((error: unknown) => {
      if (!rewardsCouldHelp(error, intent, basis)) throw error;
      return build({ ...intent, withdraw: true }, basis);
    })
    .catch((error: unknown) => {
      throw explained(error, intent, basis);
    });
  const idsOf = (entries: SentEntry[]) => entries.map(({ id }) => id);
  return { ...built, repeats: idsOf(twins), alreadyPaid: idsOf(recentlyPaid(payouts, sent)) };
}
