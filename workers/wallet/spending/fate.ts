// What has become of sent transactions, judged afresh from the verified chain each time, so that a rollback undoes it.
import type { Client } from '../../client-api';
import type { Sent } from '../spending-api';
import type { Account } from '../wallet-api';
import { placeOf } from './reading';
import type { SentEntry } from './sent-records';

/** `unknown`: it can no longer enter a block, and the store does not keep what would say whether it did. */
export type Fate = Sent['state'] | 'unknown';

/** How many settled transactions are still listed once no rollback can reach them. */
const KEPT = 20;

const txOf = (place: string) => place.slice(0, place.indexOf('#'));

/** A rollback takes back at most k blocks. */
function isFinal({ settledAt }: SentEntry, { parameters: { tip, securityParam } }: Account): boolean {
  return settledAt !== undefined && (tip?.height ?? 0) - settledAt > securityParam;
}

export function pruned(sent: SentEntry[], account: Account): SentEntry[] {
  return sent.filter((entry, at) => at >= sent.length - KEPT || !isFinal(entry, account));
}

/** False in a `wallet` store whose history of the account begins later. */
const hasHistoryFor = ({ sentAfter }: SentEntry, account: Account) =>
  sentAfter.slot >= (account.summary().missingBefore ?? 0);

/** An input that is missing because a rollback took its transaction back is not lost: both may return. */
function lostOwnInput(entry: SentEntry, account: Account, earlier: Map<string, Fate>): boolean {
  return entry.spends.some(({ place, whose }) => {
    if (whose === 'foreign' || account.outputs().has(place)) return false;
    const parent = earlier.get(txOf(place));
    if (parent) return parent !== 'pending';
    return whose === 'old' || account.transaction(txOf(place)) || !hasHistoryFor(entry, account);
  });
}

async function lostForeignInput({ cbor, spends }: SentEntry, client: Client, earlier: Map<string, Fate>) {
  const foreign = spends.filter(({ place, whose }) => whose === 'foreign' && earlier.get(txOf(place)) !== 'pending');
  if (foreign.length === 0) return false;
  const unknown = new Set((await client.checkTransaction(cbor)).unknownInputs.map(placeOf));
  return foreign.some(({ place }) => unknown.has(place));
}

async function fateOf(entry: SentEntry, account: Account, client: Client, earlier: Map<string, Fate>): Promise<Fate> {
  const { tip } = account.parameters;
  if (account.transaction(entry.id)) return 'confirmed';
  // No fork that wins is both shorter and older, so this store is being filled again, and has nothing to say yet.
  if (!tip || (tip.height < entry.sentAfter.height && tip.slot < entry.sentAfter.slot)) return entry.state;
  if (isFinal(entry, account)) return entry.state;

  const lost = lostOwnInput(entry, account, earlier) || (await lostForeignInput(entry, client, earlier));
  const late = entry.expiresSlot !== null && tip.slot >= entry.expiresSlot;
  if (!lost && !late) return 'pending';
  // An input that is spent after the expiry does not change why it failed.
  if (late && (!lost || entry.state === 'expired')) return 'expired';

  // Whoever is told that a payment failed pays again, so a lost input counts only if the payment itself is not the cause.
  const isOwn = entry.makes.length > 0 || entry.spends.some(({ whose }) => whose !== 'foreign');
  const isListed = isOwn && hasHistoryFor(entry, account);
  if (await client.transaction(entry.id)) return isListed ? 'pending' : 'confirmed';
  if (isListed || (await client.status())?.keeping === 'archive') return 'superseded';
  return entry.state === 'pending' ? 'unknown' : entry.state;
}

/** By id. */
export async function fatesOf(sent: SentEntry[], account: Account, client: Client): Promise<Map<string, Fate>> {
  const fates = new Map<string, Fate>();
  for (const entry of sent) fates.set(entry.id, await fateOf(entry, account, client, fates));
  return fates;
}
