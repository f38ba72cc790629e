// The outputs of an account that its user has frozen. No draft spends one, and no site is told of one.
import * as v from 'valibot';
import { same } from '../../base/same';
import { Turns } from '../../base/turns';
import { WalletError } from '../../base/wallet-errors';
import type { OwnOutput } from '../../protocol/account-types';
import type { OpenRecords, Records } from '../../records/records';
import { isRecordFault } from '../../records/table';
import { PLACE, placeOf } from './places';

export interface SavedFrozen {
  version: 1;
  /** As `tx#index`. One that is spent stays here, since a rollback or a store that lags may yet show it. */
  outputs: string[];
}

const SAVED = v.object({ outputs: v.array(v.pipe(v.string(), v.regex(PLACE))) });

/** A record's name is the account's scope. */
export const frozenIn = (records: OpenRecords): Records<SavedFrozen> => records('frozen', 1, SAVED);

export const mergeFrozen = (present: SavedFrozen | undefined, added: SavedFrozen): SavedFrozen => ({
  version: 1,
  outputs: [...new Set([...(present?.outputs ?? []), ...added.outputs])],
});

export class Frozen {
  places: ReadonlySet<string> = new Set();
  /** Set while the record cannot be read. Any output may then be frozen, so none is spent. */
  fault: WalletError | undefined;

  readonly #table: Records<SavedFrozen>;
  readonly #scope: string;
  readonly #turns = new Turns();

  constructor(records: OpenRecords, scope: string) {
    this.#table = frozenIn(records);
    this.#scope = scope;
  }

  /** Takes in what other tabs have saved. True if that changes anything. */
  refresh(): Promise<boolean> {
    return this.#turns.take(() => this.#read());
  }

  async #read(): Promise<boolean> {
    const before = [[...this.places], this.fault?.code];
    try {
      this.places = new Set((await this.#table.get(this.#scope))?.outputs);
      this.fault = undefined;
    } catch (error) {
      if (!isRecordFault(error)) throw error;
      this.fault = error;
    }
    return !same(before, [[...this.places], this.fault?.code]);
  }

  set(places: string[], frozen: boolean): Promise<void> {
    const change = (saved?: SavedFrozen): SavedFrozen => {
      const others = saved?.outputs.filter((place) => !places.includes(place)) ?? [];
      return { version: 1, outputs: frozen ? [...others, ...new Set(places)] : others };
    };
    return this.#turns.take(async () => {
      this.places = new Set((await this.#table.change(this.#scope, change)).outputs);
    });
  }

  without(coins: OwnOutput[]): OwnOutput[] {
    if (this.fault) return [];
    return this.places.size === 0 ? coins : coins.filter((coin) => !this.places.has(placeOf(coin)));
  }

  /** The outputs at these places, for a draft that is to spend exactly those. */
  chosenAmong(coins: OwnOutput[], places: string[]): OwnOutput[] {
    const byPlace = new Map(coins.map((coin) => [placeOf(coin), coin]));
    return [...new Set(places)].map((place) => {
      const coin = byPlace.get(place);
      if (coin && !this.places.has(place)) return coin;
      const why = coin
        ? 'is frozen. Unfreeze it, or choose another'
        : 'is spent, or is not this account’s. Choose another';
      throw new WalletError('badInput', `The output ${place} ${why}.`);
    });
  }
}
