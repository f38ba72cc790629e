// The vault on any platform: it keeps the sealed keys, and has a runner do whatever needs them open.
import { PerdixError } from '../base/errors';
import { checkInputs } from '../base/check-inputs';
import { VAULT_INPUTS } from './inputs';
import type { OpenRecords } from '../records/records';
import { isDamaged } from '../records/table';
import { Turns } from '../base/turns';
import { WalletError } from '../base/wallet-errors';
import type { ByronAddress } from './daedalus-keys';
import { readPhraseInAnyLanguage } from './languages';
import type { EnglishSecret } from './master-key';
import type { Locked, Operations, SweepRequest } from './operations';
import { checkPassword } from './password';
import type { Box } from './password-box';
import { keysIn } from './sealed-key';
import type { Secret, Vault } from './vault-api';

export type Run = <Name extends keyof Operations>(
  name: Name,
  ...args: Parameters<Operations[Name]>
) => Promise<ReturnType<Operations[Name]>>;

export interface Runner {
  run: Run;
  prepare(): Promise<unknown>;
  close(): void;
}

/** Encrypts a backup. It goes through the vault so that a page's password hash runs in a worker. */
export interface Cipher {
  encrypt(bytes: Uint8Array, purpose: string, password: string): Promise<Box>;
  decrypt(box: Box, purpose: string, password: string): Promise<Uint8Array>;
}

/** The keys of a Daedalus wallet of the Byron era. They are never stored, so each call takes the phrase. */
export interface DaedalusVault {
  /** What the engine needs to find the wallet's outputs. */
  mask(phrase: string): Promise<Uint8Array>;
  owns(phrase: string, addresses: ByronAddress[]): Promise<boolean[]>;
  /** For each request, a Byron witness for each of its addresses. */
  sign(phrase: string, requests: SweepRequest[]): Promise<Uint8Array[][][]>;
}

/** The vault as the wallets have it. */
export type HostVault = Vault & { cipher: Cipher; daedalus: DaedalusVault };

async function inEnglish(secret: Secret): Promise<EnglishSecret> {
  const { words, english } = await readPhraseInAnyLanguage(secret.phrase);
  return { ...secret, phrase: english.join(' '), original: words.join(' ') };
}

const noKeys = () =>
  new WalletError('noKeys', 'The keys of this wallet are not here. To sign, restore it from its recovery phrase.');

function explainDamage(error: unknown): never {
  if (!isDamaged(error)) throw error;
  const message = `This wallet's saved keys are damaged. Restore it from its recovery phrase. ${error.message}`;
  throw new WalletError(error.code, message, error.details, error.kind);
}

export function createVault(openRecords: OpenRecords, runner: Runner): HostVault {
  const records = keysIn(openRecords);
  const turns = new Turns();
  let closed = false;

  /** One at a time, since each password hash takes 64 MiB. */
  const inTurn = <Result>(task: () => Promise<Result>) =>
    closed ? Promise.reject(new PerdixError('input', 'The vault is closed.')) : turns.take(task);

  async function locked(id: string, password: string): Promise<Locked> {
    const record = await records.get(id).catch(explainDamage);
    if (!record) throw noKeys();
    return { id, record, password };
  }

  const signAll: Vault['signAll'] = (id, password, requests) =>
    inTurn(async () => runner.run('sign', await locked(id, password), requests));

  return checkInputs(VAULT_INPUTS, {
    // Whatever fails here fails again, and is reported, in the operation that follows.
    prepare: () => inTurn(async () => void (await runner.prepare())).catch(() => {}),
    newPhrase: (words = 24) => inTurn(() => runner.run('newPhrase', words)),
    preview: (secret, accounts) => inTurn(async () => runner.run('preview', await inEnglish(secret), accounts)),
    add: (secret, password, accounts) =>
      inTurn(async () => {
        checkPassword(password);
        const { keys, record } = await runner.run('seal', await inEnglish(secret), password, accounts);
        // The phrase gives all that a damaged record held, so no copy stays behind under an old password.
        await records.get(keys.id).catch((error) => (isDamaged(error) ? records.remove(keys.id) : undefined));
        await records.change(keys.id, () => record);
        return keys;
      }),
    accountKeys: (id, password, account) =>
      inTurn(async () => runner.run('accountKeys', await locked(id, password), account)),
    async sign(id, password, request) {
      const { signatures, passwordMs } = await signAll(id, password, [request]);
      return { signatures: signatures[0]!, passwordMs };
    },
    signAll,
    changePassword: (id, password, next) =>
      inTurn(async () => {
        checkPassword(next);
        const before = await locked(id, password);
        const record = await runner.run('reseal', before, next);
        await records.change(id, (now) => {
          if (!now) throw noKeys();
          if (now.sealed === before.record.sealed) return record;
          throw new WalletError('wrongPassword', 'The password has just been changed in another window.');
        });
      }),
    remove: (id) => inTurn(() => records.remove(id)),
    cipher: {
      encrypt: (bytes, purpose, password) =>
        inTurn(async () => {
          checkPassword(password);
          return runner.run('encrypt', bytes, purpose, password);
        }),
      decrypt: (box, purpose, password) =>
        inTurn(async () => (await runner.run('decrypt', box, purpose, password)).bytes),
    },
    daedalus: {
      mask: (phrase) => inTurn(() => runner.run('daedalusMask', phrase)),
      owns: (phrase, addresses) => inTurn(() => runner.run('daedalusOwns', phrase, addresses)),
      sign: (phrase, requests) => inTurn(() => runner.run('daedalusSign', phrase, requests)),
    },
    close() {
      closed = true;
      return turns.take(async () => runner.close());
    },
  });
}
