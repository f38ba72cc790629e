// All that touches a secret. An operation keeps nothing and stores nothing, so the worker that ran it can be ended.
import { generateMnemonic } from '@scure/bip39';
import { wordlist } from '@scure/bip39/wordlists/english.js';
import sodium from 'libsodium-wrappers-sumo';
import { WalletError } from '../base/wallet-errors';
import { DaedalusKeys, publicKeyOf, signatureBy, type ByronAddress } from './daedalus-keys';
import { daedalusEntropy } from './daedalus-phrase';
import { KeyTree } from './key-tree';
import { masterKey, type EnglishSecret } from './master-key';
import { decrypt, encrypt } from './password-box';
import type { PHRASE_LENGTHS } from './phrase';
import { seal, unseal } from './seal';
import type { SealedKey } from './sealed-key';
import type { SignRequest, WalletKeys } from './vault-api';

/** A sealed key, and what opens it. */
export interface Locked {
  id: string;
  record: SealedKey;
  password: string;
}

/** A transaction's id, and the addresses that it spends from. */
export interface SweepRequest {
  message: Uint8Array;
  addresses: ByronAddress[];
}

function usingDaedalus<Result>(phrase: string, use: (keys: DaedalusKeys) => Result): Result {
  const keys = new DaedalusKeys(daedalusEntropy(phrase));
  try {
    return use(keys);
  } finally {
    keys.wipe();
  }
}

/** A Byron witness: the public key, the signature, the chain code and the address's attributes. */
function witnessFor(address: ByronAddress, message: Uint8Array, keys: DaedalusKeys): Uint8Array[] {
  const key = keys.keyOf(address);
  if (!key) throw new WalletError('noKeys', 'This phrase is not the one whose funds were found.');
  return [publicKeyOf(key), signatureBy(key, message), key.chainCode, address.attributes];
}

export type Operations = Awaited<ReturnType<typeof loadOperations>>;

export async function loadOperations() {
  await sodium.ready;

  function using<Result>(master: Uint8Array, use: (tree: KeyTree, master: Uint8Array) => Result): Result {
    let tree;
    try {
      return use((tree = new KeyTree(master)), master);
    } finally {
      tree?.wipe();
      sodium.memzero(master);
    }
  }

  const open = ({ id, record, password }: Locked) => unseal(record, id, password);
  const keysOf = (tree: KeyTree, accounts: number[]): WalletKeys => ({
    id: tree.id(),
    accounts: accounts.map((index) => tree.account(index)),
  });

  // WASM is compiled on first use. Signing once with a key of no value keeps that off the first real signature.
  using(new Uint8Array(96).fill(0b0100_0000), (tree) =>
    tree.sign(0, { purpose: 1852, role: 0, index: 0 }, new Uint8Array(32)),
  );

  return {
    newPhrase: (words: (typeof PHRASE_LENGTHS)[number]) => generateMnemonic(wordlist, (words / 3) * 32).split(' '),
    preview: (secret: EnglishSecret, accounts: number[]) => using(masterKey(secret), (tree) => keysOf(tree, accounts)),
    seal: (secret: EnglishSecret, password: string, accounts: number[]) =>
      using(masterKey(secret), (tree, master) => {
        const keys = keysOf(tree, accounts);
        return { keys, record: seal(master, keys.id, password) };
      }),
    reseal: (locked: Locked, next: string) => using(open(locked).master, (_, master) => seal(master, locked.id, next)),
    accountKeys: (locked: Locked, account: number) => using(open(locked).master, (tree) => tree.account(account)),
    daedalusMask: (phrase: string) => usingDaedalus(phrase, (keys) => keys.pathMask()),
    daedalusOwns: (phrase: string, addresses: ByronAddress[]) =>
      usingDaedalus(phrase, (keys) => addresses.map((address) => keys.keyOf(address) !== undefined)),
    daedalusSign: (phrase: string, requests: SweepRequest[]) =>
      usingDaedalus(phrase, (keys) =>
        requests.map(({ message, addresses }) => addresses.map((address) => witnessFor(address, message, keys))),
      ),
    encrypt,
    decrypt,
    sign(locked: Locked, requests: SignRequest[]) {
      const { master, passwordMs } = open(locked);
      const signatures = using(master, (tree) =>
        requests.map(({ account, paths, message }) => paths.map((path) => tree.sign(account, path, message))),
      );
      return { signatures, passwordMs };
    },
  };
}
