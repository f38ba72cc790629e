// All that Perdix asks of a Ledger. Nothing that the device answers is taken on trust: its keys must be the account's, its
// hash must be the transaction's id, and each signature must verify.
import { MessageAddressFieldType, type MessageData } from '@cardano-foundation/ledgerjs-hw-app-cardano';
import { ed25519 } from '@noble/curves/ed25519.js';
import { bech32, hex } from '@scure/base';
import { PerdixError } from '../../base/errors';
import type { KeyPath } from '../../protocol/account-types';
import type { AccountKeys, Signature } from '../../vault/vault-api';
import { bytesToSign, type Message, type MessageSignature } from '../cose';
import type { ConnectLedger, LedgerAccount } from '../ledger-api';
import { transactionId } from '../transaction-bytes';
import type { App } from './app';
import { APP_FOR, withDevice } from './device';
import { cannotSign, otherSeed, wrongAnswer } from './failures';
import { accountPath, fullPath, keysOf, ownAddress } from './keys';
import { requestFor } from './request';

export { requestFor };

/** The longest messages that every version of the app shows whole. A longer one is signed by its hash. */
const LONGEST_MESSAGE = { text: 198, bytes: 99 };
/** What the device shows as text: printable ASCII, with single spaces between words. */
const PLAIN_TEXT = /^[!-~]+( [!-~]+)*$/;
const KEY_HASH_SIZE = 28;

async function exportKeys(app: App, paths: number[][]): Promise<string[]> {
  return (await app.getExtendedPublicKeys({ paths })).map(({ publicKeyHex, chainCodeHex }) => {
    if (!ed25519.utils.isValidPublicKey(hex.decode(publicKeyHex))) throw wrongAnswer('The Ledger gave an invalid key.');
    return bech32.encode('acct_xvk', bech32.toWords(hex.decode(publicKeyHex + chainCodeHex)), false);
  });
}

type Known = Pick<LedgerAccount, 'index' | 'accountKey'>;

/** The app gives this key without asking its user, so the wrong device is noticed before anything is shown on it. */
async function expectAccount(app: App, { index, accountKey }: Known): Promise<void> {
  const [key] = await exportKeys(app, [accountPath(1852, index)]);
  if (key !== accountKey) throw otherSeed();
}

/** Version 7 of the app has its user confirm them, all at once. With `known`, the device must be the one that holds that account. */
export function accountKeys(connect: ConnectLedger, indices: number[], known?: Known): Promise<AccountKeys[]> {
  return withDevice(connect, APP_FOR.transactions, async (app) => {
    if (known) await expectAccount(app, known);
    const keys = await exportKeys(
      app,
      indices.flatMap((index) => [accountPath(1852, index), accountPath(44, index)]),
    );
    return indices.map((index, at) => ({ index, shelley: keys[2 * at]!, byron: keys[2 * at + 1]! }));
  });
}

/** Resolves once the user has confirmed the address that the device derived and showed. */
export async function showAddress(account: LedgerAccount, connect: ConnectLedger, bytes: Uint8Array): Promise<void> {
  const keys = keysOf(account);
  const address = ownAddress(bytes, keys);
  if (!address) throw new PerdixError('input', 'This is not one of the account’s addresses.');
  await withDevice(connect, APP_FOR.transactions, async (app) => {
    await expectAccount(app, account);
    await app.showAddress({ network: keys.network, address });
  });
}

function verified(account: LedgerAccount, path: KeyPath, message: Uint8Array, signatureHex = ''): Signature {
  const [key, signature] = [account.extendedKey(path), hex.decode(signatureHex)];
  const publicKey = key.slice(0, 32);
  if (signature.length !== 64 || !ed25519.verify(signature, message, publicKey, { zip215: false })) {
    throw wrongAnswer('The Ledger gave a signature that does not verify.');
  }
  return { path, publicKey, chainCode: key.slice(32), signature };
}

export async function signTransaction(
  account: LedgerAccount,
  connect: ConnectLedger,
  cbor: string,
  paths: KeyPath[],
): Promise<Signature[]> {
  const [request, id] = [requestFor(account, cbor, paths), transactionId(cbor)];
  const { txHashHex, witnesses } = await withDevice(connect, APP_FOR.transactions, async (app) => {
    await expectAccount(app, account);
    return app.signTransaction(request);
  });
  if (txHashHex !== id) throw wrongAnswer('The Ledger signed another transaction than the one that you reviewed.');
  const byPath = new Map(witnesses.map(({ path, witnessSignatureHex }) => [path.join(), witnessSignatureHex]));
  return paths.map((path) => verified(account, path, hex.decode(id), byPath.get(fullPath(account.index, path).join())));
}

function messageRequestFor(account: LedgerAccount, { address, payload }: Message, path: KeyPath): MessageData {
  const isText = payload.length <= LONGEST_MESSAGE.text && PLAIN_TEXT.test(String.fromCharCode(...payload));
  const hashPayload = !isText && payload.length > LONGEST_MESSAGE.bytes;
  const common = { messageHex: hex.encode(payload), signingPath: fullPath(account.index, path), hashPayload };
  if (address.length === KEY_HASH_SIZE) return { ...common, addressFieldType: MessageAddressFieldType.KEY_HASH };
  const keys = keysOf(account);
  const own = ownAddress(address, keys);
  if (!own) throw cannotSign('it signs messages only for a base, enterprise or stake address, or for a DRep');
  return { ...common, addressFieldType: MessageAddressFieldType.ADDRESS, address: own, network: keys.network };
}

export async function signMessage(
  account: LedgerAccount,
  connect: ConnectLedger,
  message: Message,
  path: KeyPath,
): Promise<MessageSignature> {
  const request = messageRequestFor(account, message, path);
  const { signatureHex } = await withDevice(connect, APP_FOR.messages, async (app) => {
    await expectAccount(app, account);
    return app.signMessage(request);
  });
  const hashed = request.hashPayload;
  return { ...verified(account, path, bytesToSign(message, hashed), signatureHex), hashed };
}
