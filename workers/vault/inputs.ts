// What the vault accepts (vault-api.ts).
import * as v from 'valibot';
import type { KeyPath, UsedKey } from '../protocol/account-types';
import type { Secret, SignRequest, Vault } from './vault-api';
import { rejects, type Inputs } from '../base/check-inputs';
import {
  bytes,
  fields,
  list,
  memberOf,
  oneOf,
  optional,
  text,
  whole,
  type Entries,
  type Schema,
} from '../base/input-schema';

/** A step of a derivation path. Those from 2^31 up are the hardened ones. */
export const keyIndex = whole(0, 2 ** 31 - 1);

/** A `UsedKey` is a path too. */
export const KEY_PATH: Schema<KeyPath> = fields<KeyPath & Partial<UsedKey>>({
  purpose: oneOf(1852, 44),
  role: oneOf(0, 1, 2, 3),
  index: keyIndex,
  hash: optional(text),
});

export const SECRET: Entries<Secret> = {
  phrase: text,
  derivation: optional(memberOf({ icarus: true, ledger: true, trezor: true })),
  passphrase: optional(v.union([text, bytes], 'must be a string or a Uint8Array')),
};

const SIGN_REQUEST = fields<SignRequest>({ account: keyIndex, message: bytes, paths: list(KEY_PATH) });

export const VAULT_INPUTS: Inputs<Vault> = {
  newPhrase: rejects(['words', optional(oneOf(12, 15, 18, 21, 24))]),
  preview: rejects(['secret', fields(SECRET)], ['accounts', list(keyIndex)]),
  add: rejects(['secret', fields(SECRET)], ['password', text], ['accounts', list(keyIndex)]),
  accountKeys: rejects(['id', text], ['password', text], ['account', keyIndex]),
  sign: rejects(['id', text], ['password', text], ['request', SIGN_REQUEST]),
  signAll: rejects(['id', text], ['password', text], ['requests', list(SIGN_REQUEST)]),
  changePassword: rejects(['id', text], ['password', text], ['next', text]),
  remove: rejects(['id', text]),
};
