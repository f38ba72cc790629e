// Keeps a payment that is made again from being paid twice.
//
// A twin is an earlier transaction that makes the same payment, is in no block, and could still enter one. That includes
// one that the sources refused, that the user forgot, or that has failed so lately that a rollback could let it in. No
// chain can hold both a twin and a transaction that spends a "conflicting" output of the twin:
// - an input of the twin, or of an unconfirmed transaction on which it builds; or
// - an output that descends from some other spender of such an input.
import type { OwnOutput } from '../../protocol/account-types';
import type { Client } from '../../client/client-api';
import type { Assets } from '../../protocol/types';
import { WalletError } from '../../base/wallet-errors';
import type { Account } from '../wallet-api';
import { storedTransaction } from './evidence';
import { placeOf, txOf } from './places';
import type { Payout, SentEntry } from './sent-records';

function sameAssets(left: Assets, right: Assets): boolean {
  const tokens = Object.keys(left);
  return tokens.length === Object.keys(right).length && tokens.every((token) => left[token] === right[token]);
}

/** The ada that goes with tokens is seldom what the payment is about, so it may differ. */
function samePayout(left: Payout, right: Payout): boolean {
  if (left.address !== right.address || !sameAssets(left.assets, right.assets)) return false;
  return left.lovelace === right.lovelace || Object.keys(left.assets).length > 0;
}

/** Until a refresh has filled in the amounts of an entry from version 0.1.0, any amount may be the same. */
const makes = ({ payouts, recipients }: SentEntry, payout: Payout) =>
  payouts ? payouts.some((other) => samePayout(other, payout)) : recipients.includes(payout.address);

/** A transaction that repeats several separate payments pays only once, and that counts for the newest of them. */
function standsInFor({ repeats = [] }: SentEntry, entry: SentEntry, sent: SentEntry[]): boolean {
  if (!repeats.includes(entry.id)) return false;
  return !sent.slice(sent.indexOf(entry) + 1).some(({ id, separate, payouts = [] }) => {
    return separate && repeats.includes(id) && payouts.some((payout) => makes(entry, payout));
  });
}

/** The confirmed transactions that repeat an entry, or that it repeats. */
const paidRivalsOf = (entry: SentEntry, sent: SentEntry[]) =>
  sent.filter((other) => {
    return other.state === 'confirmed' && (standsInFor(other, entry, sent) || entry.repeats?.includes(other.id));
  });

/** For an entry that failed, the transaction that made all of its payments in its place. */
export function paidBy(entry: SentEntry, sent: SentEntry[]): SentEntry | undefined {
  if (entry.state !== 'expired' && entry.state !== 'superseded') return undefined;
  const { payouts, recipients } = entry;
  return paidRivalsOf(entry, sent).find((rival) =>
    payouts ? payouts.every((it) => makes(rival, it)) : recipients.every((it) => rival.recipients.includes(it)),
  );
}

export function couldEnter({ state, final, settledAt }: SentEntry): boolean {
  // An unknown one that had settled before is only out of sight.
  return !final && state !== 'confirmed' && !(state === 'unknown' && settledAt !== undefined);
}

/** Once a payment has been made by a rival, making it again is a new payment. */
export function twinsOf(payouts: Payout[], sent: SentEntry[]): SentEntry[] {
  const isOpen = (entry: SentEntry, payout: Payout) =>
    makes(entry, payout) && !paidRivalsOf(entry, sent).some((rival) => makes(rival, payout));
  return sent.filter((entry) => couldEnter(entry) && payouts.some((payout) => isOpen(entry, payout)));
}

/** The transactions that have made one of these payments in the last k blocks. */
export function recentlyPaid(payouts: Payout[], sent: SentEntry[]): SentEntry[] {
  const recent = sent.filter((entry) => entry.state === 'confirmed' && !entry.final && entry.payouts);
  return recent.filter((entry) => payouts.some((payout) => makes(entry, payout)));
}

export function mayPayTwice({ id }: SentEntry): WalletError {
  return new WalletError(
    'mayPayTwice',
    'The same payment was made before, and could still enter a block, so this one might pay it twice. Wait for the ' +
      'earlier one, or confirm that this is a separate payment.',
    { id },
  );
}

/** The twin, and the unconfirmed transactions without which it cannot enter a block. */
function lineageOf(twin: SentEntry, unconfirmed: Map<string, SentEntry>): Set<SentEntry> {
  const lineage = new Set([twin]);
  for (const { spends } of lineage) {
    for (const parent of spends.flatMap(({ place }) => unconfirmed.get(txOf(place)) ?? [])) lineage.add(parent);
  }
  return lineage;
}

interface Spender {
  id: string;
  /** The places of its outputs that are the account's. */
  outputs: string[];
  /** It is in a block that no rollback reaches. */
  final: boolean;
}

/** Finds the outputs that conflict with twins. */
export class Conflicts {
  /** By id. */
  readonly #unconfirmed: Map<string, SentEntry>;
  readonly #account: Account;
  readonly #client: Client;
  readonly #spenders = new Map<string, SentEntry[]>();

  constructor(sent: SentEntry[], account: Account, client: Client) {
    this.#unconfirmed = new Map(sent.filter(({ state }) => state !== 'confirmed').map((entry) => [entry.id, entry]));
    this.#account = account;
    this.#client = client;
    for (const entry of sent) {
      for (const { place } of entry.spends) this.#spenders.set(place, [...(this.#spenders.get(place) ?? []), entry]);
    }
  }

  /** As places. Null if a final transaction has taken an input of the twin, which then can never enter a block. */
  async with(twin: SentEntry): Promise<Set<string> | null> {
    const lineage = [...lineageOf(twin, this.#unconfirmed)];
    const passed = new Set(lineage.map(({ id }) => id));
    const places = new Set(lineage.flatMap(({ spends }) => spends.map(({ place }) => place)));
    // The loop also visits the places that are added on the way.
    for (const place of places) {
      for (const { id, outputs, final } of await this.#spendersOf(place)) {
        if (passed.has(id)) continue;
        if (final) return null;
        passed.add(id);
        for (const output of outputs) places.add(output);
      }
    }
    return places;
  }

  /** Of `coins`, few that together conflict with every twin. */
  async choose(twins: SentEntry[], coins: OwnOutput[]): Promise<OwnOutput[]> {
    const chosen: OwnOutput[] = [];
    for (const twin of twins) {
      const places = await this.with(twin);
      if (!places || chosen.some((coin) => places.has(placeOf(coin)))) continue;
      const fitting = coins.filter((coin) => places.has(placeOf(coin)));
      const [richest] = fitting.sort((left, right) => Number(BigInt(right.lovelace) - BigInt(left.lovelace)));
      if (!richest) throw mayPayTwice(twin);
      chosen.push(richest);
    }
    return chosen;
  }

  async #spendersOf(place: string): Promise<Spender[]> {
    const entries = this.#spenders.get(place) ?? [];
    const known = entries.map(({ id, makes, state, final }) => {
      return { id, outputs: makes.map(placeOf), final: state === 'confirmed' && final === true };
    });
    // The chain has no spender of an output that is unspent, or whose own transaction is still pending.
    const isUnspent = this.#account.outputs().has(place) || this.#unconfirmed.get(txOf(place))?.state === 'pending';
    const isExplained = isUnspent || entries.some(({ state }) => state === 'confirmed');
    return isExplained ? known : [...known, ...(await this.#spenderElsewhere(place))];
  }

  /** Another device with the same keys may have spent it. */
  async #spenderElsewhere(place: string): Promise<Spender[]> {
    const find = async (id: string | null | undefined) => {
      const stored = id ? await storedTransaction(this.#client, id) : null;
      return stored === 'notKept' ? null : stored;
    };
    const output = (await find(txOf(place)))?.outputs.find((made) => placeOf(made) === place);
    const spender = await find(output?.spentBy);
    if (!spender) return [];
    const outputs = spender.outputs.filter(({ address }) => this.#account.owns(address)).map(placeOf);
    const { parameters, provisional } = this.#account;
    return [{ id: spender.id, outputs, final: !provisional && spender.confirmations > parameters.securityParam }];
  }
}
