// What has become of sent transactions. Every state is judged afresh from the verified chain, however old it is, so a
// rollback of any depth undoes it, also one that happened while the wallet was closed.
import type { Account } from '../wallet-api';
import { placeOf, txOf } from './places';
import { concernsAccount, type Payout, type SentEntry } from './sent-records';
import { without } from './without';

interface Block {
  slot: number;
  height: number;
}

/** What the store says of a transaction that is not in the account's history. */
export interface Lookup {
  block?: Block;
  /** The store keeps every transaction, and does not have this one. */
  absent: boolean;
  /** The places that it names and that are not unspent, if it spends outputs of others. */
  missing: string[];
}

export interface Evidence {
  account: Pick<Account, 'parameters' | 'transaction' | 'outputs' | 'summary' | 'provisional'>;
  /** By id, for those that have an input which is not an unspent output of the account. */
  lookups: Map<string, Lookup>;
  /** By id, read from the bytes of those that version 0.1.0 put on record without their amounts. */
  payouts: Map<string, Payout[]>;
  /** The slot of the block that is k before the tip. */
  immutableSlot: number | null;
}

type State = SentEntry['state'];
type Verdict = { state: 'confirmed'; block?: Block } | { state: Exclude<State, 'confirmed'> };

/** It has failed for good, so the store need not be asked about it again. An `unknown` one still waits for a rescan. */
export const isClosed = ({ final, state }: SentEntry) => final && (state === 'expired' || state === 'superseded');

/** No fork that wins is both shorter and older, so such a tip belongs to a store or a tab that is still catching up. */
function isBehind(tip: Block, { sentAfter, settledAt, settledSlot }: SentEntry): boolean {
  if (settledAt === undefined) return tip.height < sentAfter.height && tip.slot < sentAfter.slot;
  // Version 0.1.0 recorded only the height.
  return tip.height < settledAt && tip.slot < (settledSlot ?? Infinity);
}

/** False in a `wallet` store whose history of the account begins after the first slot in which it could be. */
const hasHistoryFor = ({ sentAfter }: SentEntry, { account }: Evidence) =>
  sentAfter.slot + 1 >= (account.summary().missingBefore ?? 0);

/** An input that is missing because a rollback took its transaction back is not lost: both may return. */
function hasLostInput(entry: SentEntry, evidence: Evidence, earlier: Map<string, State>): boolean {
  const { account, lookups } = evidence;
  return entry.spends.some(({ place, whose }) => {
    const parent = earlier.get(txOf(place));
    if (account.outputs().has(place) || parent === 'pending') return false;
    if (whose === 'foreign') return lookups.get(entry.id)?.missing.includes(place);
    return parent || whose === 'old' || account.transaction(txOf(place)) || !hasHistoryFor(entry, evidence);
  });
}

/** Undefined if the evidence says nothing new. `earlier` has the states of the entries before this one. */
function verdictOn(entry: SentEntry, evidence: Evidence, earlier: Map<string, State>): Verdict | undefined {
  const { account, lookups } = evidence;
  const { tip } = account.parameters;
  const listed = account.transaction(entry.id);
  if (listed) return { state: 'confirmed', block: listed };
  if (!tip || isBehind(tip, entry) || isClosed(entry)) return undefined;

  const lookup = lookups.get(entry.id);
  const hasInput = entry.spends.some(({ place }) => account.outputs().has(place));
  const hasAllInputs = entry.spends.every(({ place }) => account.outputs().has(place));
  // A block that the account has yet to take in would leave its outputs and its payments at odds.
  if (lookup?.block) return lookup.block.height > tip.height ? undefined : { state: 'confirmed', block: lookup.block };
  if (entry.makes.some((output) => account.outputs().has(placeOf(output)))) return { state: 'confirmed' };
  if (!lookup && !hasAllInputs) return undefined;

  const isLate = entry.expiresSlot !== null && tip.slot >= entry.expiresSlot;
  if (!hasLostInput(entry, evidence, earlier)) return { state: isLate ? 'expired' : 'pending' };
  // Whoever is told that a payment failed pays again, so there must be proof that it did not spend the input itself.
  const isAbsent = hasInput || lookup?.absent || (concernsAccount(entry) && hasHistoryFor(entry, evidence));
  if (!isAbsent) return { state: 'unknown' };
  // An input that is spent after the expiry does not change why it failed.
  return { state: isLate && entry.state === 'expired' ? 'expired' : 'superseded' };
}

function withVerdict(entry: SentEntry, verdict: Verdict, tip: Block): SentEntry {
  const { state } = verdict;
  const block = 'block' in verdict ? verdict.block : undefined;
  if (state === entry.state && (!block || block.slot === entry.settledSlot)) return entry;
  if (state === 'unknown') return { ...without(entry, 'trouble'), state };

  const rest = without(entry, 'settledAt', 'settledSlot', 'final', 'trouble');
  const { height: settledAt, slot: settledSlot } = block ?? tip;
  if (state === 'confirmed') return { ...without(rest, 'rolledBack'), state, settledAt, settledSlot };
  // The sources that took it have dropped it since.
  const rolledBack = entry.state === 'confirmed' && { rolledBack: true as const, takenBy: [] };
  return { ...rest, ...rolledBack, state, ...(state !== 'pending' && { settledAt, settledSlot }) };
}

/** One that failed can return with a rollback until its expiry is behind the immutable tip. */
function isFinal(entry: SentEntry, tip: Block, { account, immutableSlot }: Evidence): boolean {
  const { state, expiresSlot, settledAt = entry.sentAfter.height } = entry;
  // A false snapshot can lead to a false chain, so nothing that it shows is final. A repeat then still conflicts.
  if (state === 'pending' || account.provisional) return false;
  if (state === 'confirmed' || expiresSlot === null) return tip.height - settledAt > account.parameters.securityParam;
  return immutableSlot !== null && immutableSlot >= expiresSlot;
}

/** An entry that does not change is returned as the same object. */
export function judged(sent: SentEntry[], evidence: Evidence): SentEntry[] {
  const { tip } = evidence.account.parameters;
  const states = new Map<string, State>();
  return sent.map((before) => {
    const verdict = verdictOn(before, evidence, states);
    const entry = verdict && tip ? withVerdict(before, verdict, tip) : before;
    states.set(entry.id, entry.state);
    return verdict && tip && !entry.final && isFinal(entry, tip, evidence) ? { ...entry, final: true } : entry;
  });
}
