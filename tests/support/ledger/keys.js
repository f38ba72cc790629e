// The keys and addresses of a Ledger's phrase (CIP-3), made with Node's and CSL's cryptography and none of the product's.
import { createHmac, pbkdf2Sync } from 'node:crypto';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { allow } from './wire.js';

export const HARDENED = 2 ** 31;

const hmac = (hash, data) => createHmac(hash, 'ed25519 seed').update(data).digest();

export function ledgerRoot(phrase, passphrase = '') {
  const seed = pbkdf2Sync(phrase.normalize('NFKD'), `mnemonic${passphrase}`.normalize('NFKD'), 2048, 64, 'sha512');
  let key = hmac('sha512', seed);
  while (key[31] & 0x20) key = hmac('sha512', key);
  [key[0], key[31]] = [key[0] & 0xf8, (key[31] & 0x7f) | 0x40];
  return CSL.Bip32PrivateKey.from_bytes(Buffer.concat([key, hmac('sha256', Buffer.concat([Buffer.of(1), seed]))]));
}

const ROLES = ['payment', 'payment', 'stake', 'drep', 'committeeCold', 'committeeHot'];

/** What the app takes a path for. Undefined if it knows no such key. */
export function kindOf(path) {
  const [purpose, coin, account] = path.map((step) => step - HARDENED);
  if (coin !== 1815 || !(account >= 0)) return undefined;
  if (purpose === 1853 && path.length === 4) return 'pool';
  if (purpose === 1855 && path.length === 3) return 'mint';
  if (purpose === 1854 && path.length === 5) return 'multisig';
  if (purpose !== 1852 && purpose !== 44) return undefined;
  if (path.length === 3) return 'account';
  return path.length === 5 && (purpose === 1852 || path[3] < 2) ? ROLES[path[3]] : undefined;
}

export class Keys {
  #root;

  constructor(phrase) {
    this.#root = ledgerRoot(phrase);
  }

  #at(path) {
    allow(kindOf(path));
    return path.reduce((key, step) => key.derive(step), this.#root);
  }

  extended = (path) => this.#at(path).to_public().as_bytes();
  hash = (path) => this.#at(path).to_public().to_raw_key().hash().to_bytes();
  sign = (path, message) => this.#at(path).to_raw_key().sign(message).to_bytes();

  /** Reads the description of one of the device's own Shelley addresses, and derives it. */
  address(wire) {
    const [type, network] = [wire.u8(), wire.u8()];
    allow([0, 2, 6, 14].includes(type));
    const payment = type === 14 ? undefined : wire.path();
    const source = wire.u8();
    const stake = source === 0x22 ? wire.path() : undefined;
    allow((!payment || kindOf(payment) === 'payment') && (!stake || kindOf(stake) === 'stake'));
    const second = stake ? this.hash(stake) : source === 0x11 ? [] : wire.bytes(28);
    const bytes = Uint8Array.of((type << 4) | network, ...(payment ? this.hash(payment) : []), ...second);
    return { bytes, payment, isStandard: type === 0 && stake !== undefined };
  }
}
