// All that touches a secret. An operation keeps nothing and stores nothing, so the worker that ran it can be ended.
import { generateMnemonic } from '@scure/bip39';
import { wordlist } from '@scure/bip39/wordlists/english.js';
import sodium from 'libsodium-wrappers-sumo';
import { KeyTree } from './key-tree';
import { masterKey } from './master-key';
import { decrypt, encrypt } from './password-box';
import type { PHRASE_LENGTHS } from './phrase';
import { seal, unseal } from './seal';
import type { SealedKey } from './sealed-key';
import type { Secret, SignRequest, WalletKeys } from './vault-api';

/** A sealed key, and what opens it. */
export interface Locked {
  id: string;
  record: SealedKey;
  password: string;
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
    preview: (secret: Secret, accounts: number[]) => using(masterKey(secret), (tree) => keysOf(tree, accounts)),
    seal: (secret: Secret, password: string, accounts: number[]) =>
      using(masterKey(secret), (tree, master) => {
        const keys = keysOf(tree, accounts);
        return { keys, record: seal(master, keys.id, password) };
      }),
    reseal: (locked: Locked, next: string) => using(open(locked).master, (_, master) => seal(master, locked.id, next)),
    accountKeys: (locked: Locked, account: number) => using(open(locked).master, (tree) => tree.account(account)),
    encrypt,
    decrypt,
    sign(locked: Locked, { account, paths, message }: SignRequest) {
      const { master, passwordMs } = open(locked);
      return {
        signatures: using(master, (tree) => paths.map((path) => tree.sign(account, path, message))),
        passwordMs,
      };
    },
  };
}
