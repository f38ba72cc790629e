// Which witnesses a set of inputs needs.
import { base58 } from '@scure/base';
import type { KeyPath, OwnOutput } from '../../protocol/account-types';
import type { ChainParameters } from '../../protocol/ledger-types';
import type { WantedWitness } from '../../signer/witness-set';
import { byronPayload } from '../byron-address';
import { pathName } from '../../signer/signer';
import { DREP_KEY, STAKE_KEY } from '../key-ring';
import { byronWitnessSize, KEY_WITNESS_SIZE, witnessListSize } from './sizes';

/** The address, not the key's purpose, decides which kind of witness it takes. */
const isByron = (address: string) => !address.startsWith('addr');

export class Witnesses {
  /** One for each key, whatever the stake parts of its addresses. */
  readonly keys = new Map<string, KeyPath>();
  /** One for each Byron address. */
  readonly byron = new Map<string, { path: KeyPath; attributes: Uint8Array }>();
  #byronSize = 0;

  constructor(withStakeKey: boolean, withDRepKey = false) {
    if (withStakeKey) this.keys.set(pathName(STAKE_KEY), STAKE_KEY);
    if (withDRepKey) this.keys.set(pathName(DREP_KEY), DREP_KEY);
  }

  add({ address, key }: OwnOutput): this {
    const path = key!;
    if (!isByron(address)) {
      this.keys.set(pathName(path), path);
    } else if (!this.byron.has(address)) {
      const { attributes } = byronPayload(base58.decode(address))!;
      this.byron.set(address, { path, attributes });
      this.#byronSize += byronWitnessSize(attributes);
    }
    return this;
  }

  get wanted(): WantedWitness[] {
    return [...[...this.keys.values()].map((path) => ({ path })), ...this.byron.values()];
  }

  get paths(): KeyPath[] {
    const byronKeys = [...this.byron.values()].map(({ path }) => [pathName(path), path] as const);
    return [...new Map([...this.keys, ...byronKeys]).values()];
  }

  /** What they add to an empty witness set. */
  size(parameters: ChainParameters): number {
    const lists = witnessListSize(this.keys.size, parameters) + witnessListSize(this.byron.size, parameters);
    return lists + this.keys.size * KEY_WITNESS_SIZE + this.#byronSize;
  }
}
