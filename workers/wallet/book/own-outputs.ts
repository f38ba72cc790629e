// An account's unspent outputs, oldest first. Those of a saved copy stay packed until somebody needs one of them, since
// a balance and a history do not.
import type { KeyPath, OwnOutput } from '../../protocol/account-types';
import type { Amount, Assets } from '../../protocol/types';
import { Holdings } from '../holdings';
import { placeOf } from '../spending/places';

export interface OutputsSummary {
  count: number;
  lovelace: Amount;
  assets: Assets;
  /** See `OwnOutputs.telling`. */
  telling: OwnOutput[];
}

/** An address with its key, which many outputs may share. */
type Home = [address: string, key: KeyPath | null];
type PackedOutput = [tx: string, index: number, home: number, lovelace: Amount, rest?: Partial<OwnOutput>];

function pack(outputs: Iterable<OwnOutput>): Uint8Array {
  const homes: Home[] = [];
  const numbers = new Map<string, number>();
  const list = Array.from(outputs, ({ tx, index, address, key, lovelace, assets, ...more }): PackedOutput => {
    if (!numbers.has(address)) numbers.set(address, homes.push([address, key ?? null]) - 1);
    const rest = Object.keys(assets).length > 0 ? { assets, ...more } : more;
    const home = numbers.get(address)!;
    return Object.keys(rest).length > 0 ? [tx, index, home, lovelace, rest] : [tx, index, home, lovelace];
  });
  return new TextEncoder().encode(JSON.stringify([homes, list]));
}

function unpack(text: Uint8Array): OwnOutput[] {
  const [homes, list] = JSON.parse(new TextDecoder().decode(text)) as [Home[], PackedOutput[]];
  return list.map(([tx, index, home, lovelace, rest]) => {
    const [address, key] = homes[home]!;
    const output: OwnOutput = { tx, index, address, lovelace, assets: {} };
    if (key) output.key = key;
    return Object.assign(output, rest);
  });
}

function tellingAmong(outputs: Iterable<OwnOutput>): OwnOutput[] {
  const telling = new Map<string, OwnOutput>();
  for (const output of outputs) {
    const { key, address } = output;
    if (!key) continue;
    const chain = `${key.purpose}/${key.role}`;
    if (key.index > (telling.get(chain)?.key?.index ?? -1)) telling.set(chain, output);
    if (!address.startsWith('addr')) telling.set(address, output);
  }
  return [...telling.values()];
}

export class OwnOutputs {
  readonly held = new Holdings();
  #packed: { summary: OutputsSummary; text: Uint8Array } | undefined;
  /** While some are packed, only those that came after them. */
  #byPlace = new Map<string, OwnOutput>();

  constructor(packed?: { summary: OutputsSummary; text: Uint8Array }) {
    this.#packed = packed;
    if (packed) this.held.add(packed.summary);
  }

  get size(): number {
    return (this.#packed?.summary.count ?? 0) + this.#byPlace.size;
  }

  /** By `tx#index`. */
  all(): Map<string, OwnOutput> {
    if (!this.#packed) return this.#byPlace;
    const later = this.#byPlace;
    this.#byPlace = new Map();
    for (const output of unpack(this.#packed.text)) this.#byPlace.set(placeOf(output), output);
    for (const [place, output] of later) this.#byPlace.set(place, output);
    this.#packed = undefined;
    return this.#byPlace;
  }

  /** At least those that tell something of the account's keys: the furthest of each chain, and one at each Byron address. */
  *telling(): Generator<OwnOutput> {
    yield* this.#packed?.summary.telling ?? [];
    yield* this.#byPlace.values();
  }

  add(output: OwnOutput): void {
    this.#byPlace.set(placeOf(output), output);
    this.held.add(output);
  }

  remove(place: string): void {
    const output = this.#byPlace.get(place) ?? this.all().get(place);
    if (output) this.held.add(output, -1n);
    this.#byPlace.delete(place);
  }

  packed(): { summary: OutputsSummary; text: Uint8Array } {
    const outputs = this.all();
    const { lovelace, assets } = this.held;
    const summary = {
      count: outputs.size,
      lovelace: String(lovelace),
      assets,
      telling: tellingAmong(outputs.values()),
    };
    return { summary, text: pack(outputs.values()) };
  }
}
