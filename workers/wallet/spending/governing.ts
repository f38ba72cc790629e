// What an intent does with the account's DRep key: its registration, and its vote.
import { hex } from '@scure/base';
import { PerdixError } from '../../base/errors';
import { WalletError } from '../../base/wallet-errors';
import type { Client } from '../../client/client-api';
import type { Anchor, VoteChoice } from '../../protocol/types';
import { blake2b } from '@noble/hashes/blake2.js';
import { readDRepId } from '../delegate-ids';
import { DREP_CERTIFICATES } from '../governance-text';
import { DREP_KEY } from '../key-ring';
import { tidy } from '../pasted';
import type { Intent } from '../spending-api';
import type { Account } from '../wallet-api';
import type { SentEntry } from './sent-records';

export interface Governing {
  /** The hash of the DRep key. */
  key: string;
  certificate?: { change: keyof typeof DREP_CERTIFICATES; anchor: Anchor | undefined };
  vote?: { transaction: string; index: number; choice: VoteChoice; anchor: Anchor | undefined };
  deposit: bigint;
  refund: bigint;
}

/** The ledger's limit on an anchor's address. */
const MOST_URL_BYTES = 128;
const KEY_HASH_BYTES = 28;

/** The DRep that the account is, or would be if it registered. */
export function drepOf(account: Pick<Account, 'publicKey'>): { id: string; hash: string } {
  const hash = hex.encode(blake2b(account.publicKey(DREP_KEY), { dkLen: KEY_HASH_BYTES }));
  return { id: readDRepId(hash).id, hash };
}

/** From text as it was typed or pasted. */
export function readAnchor(typed: Anchor): Anchor {
  const [url, hash] = [typed.url.trim(), tidy(typed.hash).toLowerCase()];
  const refuse = (field: string, message: string) => new WalletError('badAnchor', message, { field });
  // Hardware wallets take only printable ASCII without spaces.
  if (!/^[a-z][a-z\d+.-]*:[!-~]+$/i.test(url)) {
    throw refuse(
      'url',
      'Enter the document’s whole address, such as https://… or ipfs://…, with no spaces or accents.',
    );
  }
  if (url.length > MOST_URL_BYTES) {
    throw refuse('url', `The address has ${url.length} characters, and the network takes at most ${MOST_URL_BYTES}.`);
  }
  if (!/^[\da-f]{64}$/.test(hash)) throw refuse('hash', 'The document’s hash must be 64 hexadecimal digits.');
  return { url, hash };
}

/** The deposit that the DRep will have once the `pending` transactions are in the chain. Null if it is no DRep then. */
async function heldDeposit(key: string, pending: SentEntry[], { parameters }: Account, client: Client) {
  const { register, retire } = DREP_CERTIFICATES;
  const last = pending.flatMap(({ certificates }) => certificates).findLast((it) => it === register || it === retire);
  if (last) return last === register ? BigInt(parameters.drepDeposit) : null;
  const registration = await client.drepRegistration(key);
  return registration && BigInt(registration.deposit);
}

async function openVote({ action, choice, anchor }: NonNullable<Intent['vote']>, account: Account, client: Client) {
  const id = tidy(action).toLowerCase();
  const found = (await client.governanceActions({ tallies: false })).find((it) => it.id === id);
  if (!found || found.lastEpoch < account.parameters.epoch.number) {
    const reason = found ? `Voting on ${id} ended with epoch ${found.lastEpoch}.` : `No open action has the id ${id}.`;
    throw new WalletError('noSuchAction', reason, { id });
  }
  const [transaction = '', index] = id.split('#');
  return { transaction, index: Number(index), choice, anchor: anchor && readAnchor(anchor) };
}

/** Undefined if the intent does not involve the DRep key. */
export async function governingOf(
  { asDRep, vote }: Intent,
  account: Account,
  pending: SentEntry[],
  client: Client,
): Promise<Governing | undefined> {
  if (!asDRep && !vote) return undefined;
  const { features, drepDeposit } = account.parameters;
  if (!features.governance) throw new PerdixError('unsupported', 'This network has no DReps before the Conway era.');
  const change = asDRep?.change;
  if (change === 'retire' && (vote || asDRep?.anchor)) {
    throw new PerdixError(
      'input',
      'A DRep that retires loses its votes and its profile. Leave out "vote" and "anchor".',
    );
  }
  const { hash: key } = drepOf(account);
  const held = await heldDeposit(key, pending, account, client);
  if (change === 'register' && held !== null) {
    throw new WalletError('alreadyDRep', 'This account is already registered as a DRep.');
  }
  if (change !== 'register' && held === null) {
    throw new WalletError('notDRep', 'This account is not registered as a DRep.');
  }
  return {
    key,
    ...(asDRep && { certificate: { change: asDRep.change, anchor: asDRep.anchor && readAnchor(asDRep.anchor) } }),
    ...(vote && { vote: await openVote(vote, account, client) }),
    deposit: change === 'register' ? BigInt(drepDeposit) : 0n,
    refund: change === 'retire' ? held! : 0n,
  };
}
