// An account's public keys and addresses (CIP-1852). The engine says which keys are used; the rest are derived here.
//
// Every unused address that it gives out is one that a restore finds, here or in another wallet. A restore stops after
// 20 unused keys in a row, so keys beyond such a run are still owned and spent from, but never offered to a payer.
import { blake2b } from '@noble/hashes/blake2.js';
import { bech32, hex } from '@scure/base';
import type { KeyPath, OwnOutput, UsedKey } from '../protocol/account-types';
import { pathName } from '../signer/signer';
import { addressText, parseAddress, type Address } from './address';
import { WalletError } from '../base/wallet-errors';
import { ExtendedPublicKey } from './public-key';
import { STANDARD_GAP } from './typed';
import type { Account, OwnAddress } from './wallet-api';

type Role = 0 | 1;

export const STAKE_KEY: KeyPath = { purpose: 1852, role: 2, index: 0 };
export const DREP_KEY: KeyPath = { purpose: 1852, role: 3, index: 0 };

/** How many unused keys of a role `pathOf` derives, on each side of the last used one. Each takes a part of a millisecond. */
const MOST_UNUSED = 500;

export class KeyRing {
  readonly #accountKeys: string[];
  readonly #gap: number;
  readonly #networkId: number;
  readonly #parents = new Map<string, ExtendedPublicKey>();
  /** Every key that is used or was derived, both ways. */
  readonly #hashes = new Map<string, string>();
  readonly #paths = new Map<string, KeyPath>();
  /** Of the Byron addresses that were paid. */
  readonly #roots = new Map<string, KeyPath>();
  readonly #usedByron = new Set<string>();
  readonly #used = [new Set<number>(), new Set<number>()] as const;
  /** For each role, the index after the last used one. */
  readonly #next: [number, number] = [0, 0];
  /** For each role, the index after the last used one that a restore finds. */
  readonly #restorable: [number, number] = [0, 0];
  /** How many unused keys after that one are given out. */
  readonly #window: number;
  #searched = false;

  /** `owner` is one account key, or Shelley's and Byron's joined by a plus. */
  constructor(owner: string, gap: number, networkId: number) {
    this.#accountKeys = owner.split('+');
    this.#gap = gap;
    this.#window = Math.min(gap, STANDARD_GAP);
    this.#networkId = networkId;
  }

  get usedKeys(): number {
    return this.#used[0].size + this.#used[1].size + this.#usedByron.size;
  }

  markUsed(keys: Iterable<UsedKey>, created: Iterable<OwnOutput>): void {
    for (const { hash, purpose, role, index } of keys) {
      const path = { purpose, role, index };
      if (path.purpose === 44) {
        this.#roots.set(hash, path);
        this.#usedByron.add(hash);
      } else if (path.role === 0 || path.role === 1) {
        this.#remember(path, hash);
        this.#used[path.role].add(path.index);
        this.#next[path.role] = Math.max(this.#next[path.role], path.index + 1);
        this.#searched = false;
      }
    }
    for (const role of [0, 1] as const) {
      for (let index = this.#restorable[role]; index < this.#restorable[role] + this.#window; index++) {
        if (this.#used[role].has(index)) this.#restorable[role] = index + 1;
      }
    }
    // A Shelley key can have a Byron address too.
    for (const { address, key } of created) {
      if (key && !address.startsWith('addr')) this.#roots.set(parseAddress(address).payment!.hash, key);
    }
  }

  publicKey(path: KeyPath): Uint8Array {
    return this.#parent(path).childKey(path.index);
  }

  fresh({ role = 0, skip = 0 }: { role?: Role; skip?: number } = {}): OwnAddress {
    return this.#address(role, this.#restorable[role] + (skip % this.#window));
  }

  addresses({ role = 0, used, offset = 0, limit = Infinity }: Parameters<Account['addresses']>[0] = {}) {
    const offered = this.#restorable[role] + this.#window;
    const indices: number[] = [];
    for (let index = 0; index < Math.max(offered, this.#next[role]); index++) {
      if (this.#used[role].has(index) ? used !== false : used !== true && index < offered) indices.push(index);
    }
    const addresses = indices.slice(offset, offset + limit).map((index) => this.#address(role, index));
    return { addresses, total: indices.length };
  }

  pathOf(hash: string): KeyPath | undefined {
    return this.#roots.get(hash) ?? this.#pathOfKey(hash);
  }

  /** A Byron root is no key's hash, so nobody could spend from an address that has the one in place of the other. */
  canSpendFrom({ kind, payment }: Partial<Address>): boolean {
    if (!payment || payment.script) return false;
    return kind === 'byron' ? this.#roots.has(payment.hash) : (this.#pathOfKey(payment.hash)?.role ?? 2) < 2;
  }

  #pathOfKey(hash: string): KeyPath | undefined {
    if (!this.#paths.has(hash) && !this.#searched) this.#deriveUnused();
    return this.#paths.get(hash);
  }

  #deriveUnused(): void {
    for (const path of [STAKE_KEY, DREP_KEY]) this.#hash(path);
    for (const role of [0, 1] as const) {
      const next = this.#next[role];
      for (let ahead = 0; ahead < Math.min(this.#gap, MOST_UNUSED); ahead++) {
        this.#hash({ purpose: 1852, role, index: next + ahead });
      }
      for (let skip = 0; skip < this.#window; skip++) this.fresh({ role, skip });
      for (let index = next - 1, passed = 0; index >= 0 && passed < MOST_UNUSED; index--) {
        if (this.#used[role].has(index)) continue;
        this.#hash({ purpose: 1852, role, index });
        passed++;
      }
    }
    this.#searched = true;
  }

  #address(role: Role, index: number): OwnAddress {
    const path: KeyPath = { purpose: 1852, role, index };
    const bytes = Uint8Array.of(this.#networkId, ...hex.decode(this.#hash(path) + this.#hash(STAKE_KEY)));
    return { address: addressText(bytes), path, used: this.#used[role].has(index) };
  }

  #hash(path: KeyPath): string {
    return (
      this.#hashes.get(pathName(path)) ?? this.#remember(path, hex.encode(blake2b(this.publicKey(path), { dkLen: 28 })))
    );
  }

  #remember(path: KeyPath, hash: string): string {
    this.#hashes.set(pathName(path), hash);
    this.#paths.set(hash, path);
    return hash;
  }

  #parent({ purpose, role }: KeyPath): ExtendedPublicKey {
    const known = this.#parents.get(`${purpose}/${role}`);
    if (known) return known;
    const text = this.#accountKeys[purpose === 1852 ? 0 : 1];
    if (!text)
      throw new WalletError(
        'noKeys',
        'This account was added without its key for Byron addresses. Restore it from its recovery phrase to use them.',
      );
    const parent = new ExtendedPublicKey(bech32.decodeToBytes(text, false).bytes).child(role);
    this.#parents.set(`${purpose}/${role}`, parent);
    return parent;
  }
}
