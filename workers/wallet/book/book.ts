// An account's outputs, used keys and history, kept up to date from the engine's changes.
import { same } from '../../base/same';
import type { ChainParameters } from '../../protocol/ledger-types';
import { momentOf } from '../../client/calendar';
import { Holdings } from '../holdings';
import { creditEvent, openingEvent, reclaimedEvent, type Event } from '../rows';
import { OwnOutputs } from './own-outputs';
import { RowList } from './row-list';
import { TransactionList } from './transaction-list';
import type { DatedKey, Present, Update } from './update';

/** What takes long to get from the engine, and so is saved between launches. */
export interface Contents {
  /** Of the answer after which the rest holds. */
  cursor: string | undefined;
  transactions: TransactionList;
  /** By hash. */
  keys: Map<string, DatedKey>;
  outputs: OwnOutputs;
}

const nothing = (): Contents => ({
  cursor: undefined,
  transactions: new TransactionList(),
  keys: new Map(),
  outputs: new OwnOutputs(),
});

/** It can be read once it has had an update. */
export class Book {
  readonly contents: Contents;
  present!: Present;
  rows!: RowList;
  /** The slot before which transactions are missing, if any are. */
  missingBefore: number | null = null;

  readonly #bornAt: number | undefined;

  /** Nothing can have been paid to keys before `bornAt`, when they were made. */
  constructor(contents = nothing(), bornAt?: number) {
    this.contents = contents;
    this.#bornAt = bornAt;
  }

  get total(): bigint {
    return this.contents.outputs.held.lovelace + BigInt(this.present.stake?.rewardBalance ?? 0);
  }

  /** False if nothing changed. */
  apply(update: Update, parameters: ChainParameters): boolean {
    const { contents } = this;
    contents.cursor = update.cursor;
    const moved = update.work > 0 || update.takesBack || update.relists;
    if (!moved && same(update.present, this.present)) return false;
    this.present = update.present;
    contents.transactions = update.transactions;
    this.#takeKeys(update);
    this.#takeOutputs(update);
    this.#makeRows(parameters);
    return true;
  }

  #takeKeys({ takesBack, keysKept, keys: added }: Update): void {
    const { keys } = this.contents;
    if (takesBack) for (const [hash, { since }] of keys) if (since > keysKept) keys.delete(hash);
    for (const [hash, key] of added) if (!keys.has(hash)) keys.set(hash, key);
  }

  #takeOutputs({ relists, created, spent, transactions }: Update): void {
    if (relists) this.contents.outputs = new OwnOutputs();
    const { outputs } = this.contents;
    for (const place of spent) outputs.remove(place);
    // Those of no known transaction come from genesis, or from the part of the history that is missing.
    const placeOf = transactions.placesOf(Array.from(created.values(), ({ tx }) => tx));
    const placed = Array.from(created.values(), (output) => ({ output, place: placeOf(output.tx) }));
    placed.sort(
      ({ place, output }, other) =>
        place - other.place || output.index - other.output.index || (output.tx < other.output.tx ? -1 : 1),
    );
    for (const { output } of placed) outputs.add(output);
  }

  #makeRows(parameters: ChainParameters): void {
    const { stake, reclaimed, missingBefore } = this.present;
    // Rewards from a missing part of the history would lack the transactions that spent them.
    const credits = stake?.credits.filter(({ slot }) => slot >= (missingBefore ?? 0)) ?? [];
    const events = [...(reclaimed ? [reclaimedEvent(reclaimed)] : []), ...credits.map((credit) => creditEvent(credit))];
    const opening = this.#opening(events, parameters);
    this.rows = new RowList(
      this.contents.transactions,
      [...opening, ...events],
      this.missingBefore === null,
      this.rows,
    );
  }

  /** Only where the engine lacks history is a row made from a difference. Elsewhere the rows must add up by themselves. */
  #opening(events: Event[], parameters: ChainParameters): Event[] {
    const { missingBefore: slot, genesis } = this.present;
    this.missingBefore = slot;
    if (slot === null) {
      return genesis.lovelace === '0'
        ? []
        : [openingEvent({ slot: 0, time: genesis.time, epoch: 0 }, genesis.lovelace, {})];
    }
    const { outputs, transactions } = this.contents;
    const rest = new Holdings().add({ lovelace: String(this.total), assets: outputs.held.assets });
    const sums = transactions.pages.map(({ summary }) => summary);
    for (const { net, assets } of [...events, ...sums]) rest.add({ lovelace: net, assets }, -1n);
    const when = { slot, ...momentOf(slot, parameters) };
    if (!rest.empty) return [openingEvent(when, String(rest.lovelace), rest.assets)];
    if (this.#bornAt !== undefined && momentOf(slot - 1, parameters).time <= this.#bornAt) this.missingBefore = null;
    return [];
  }
}
