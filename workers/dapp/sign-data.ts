// Reviews and signs a site's message (CIP-8).
import { hex } from '@scure/base';
import type { KeyPath } from '../protocol/account-types';
import { signedMessage } from '../signer/cose';
import type { Signer } from '../signer/signer';
import { checkNetwork, decodeAddress, parseAddress, type Address, type Credential } from '../wallet/address';
import { readDRepId } from '../wallet/delegate-ids';
import { WalletError } from '../base/wallet-errors';
import { DREP_KEY } from '../wallet/key-ring';
import { canSign } from '../wallet/signer';
import type { Account } from '../wallet/wallet-api';
import { DappError, DATA_SIGN_ERROR, invalidRequest } from './errors';
import { readMessage, type MessageText } from './message-text';
import { atMost, isHex, readBytes } from './params';

export interface DataReview extends MessageText {
  /** The address or DRep id in whose name it is signed, and the hex of that for the signature's header. */
  signer: string;
  header: string;
  path: KeyPath;
  /** The address has the account's payment key with a stake credential that is not the account's. */
  otherStake: boolean;
  payload: string;
  /** It is, or spells, 28 or 32 bytes that are not text: it may stand for something that the user has not seen. */
  likeHash: boolean;
}

const HASH_SIZES = [28, 32];
/** A key's hash alone (CIP-95), or after the byte that CIP-129 gives a DRep. */
const DREP_ID = /^(drep|(2[23])?[0-9a-f]{56}$)/i;

const cannotSign = (info: string) => new DappError(DATA_SIGN_ERROR.proofGeneration, info);

function readSigner(
  param: unknown,
  account: Account,
): { name: string; header: string; key?: Credential; address?: Address } {
  if (typeof param !== 'string') throw invalidRequest('The address must be a string, in hex or Bech32.');
  try {
    if (DREP_ID.test(param)) {
      const { id, credential } = readDRepId(param);
      return { name: id, header: credential!.hash, key: credential };
    }
    const address = isHex(param) ? decodeAddress(hex.decode(param)) : parseAddress(param);
    checkNetwork(address, account.parameters);
    if (address.kind === 'byron') throw cannotSign('CIP-30 gives a Byron address no way to sign data.');
    return { name: address.address, header: hex.encode(address.bytes), key: address.payment ?? address.stake, address };
  } catch (error) {
    if (!(error instanceof WalletError)) throw error;
    throw error.code === 'wrongNetwork' ? cannotSign(error.message) : invalidRequest(error.message);
  }
}

/** Takes the arguments of `signData`. Throws a `DappError` if it would fail whatever the user says. */
export function reviewData(params: unknown[], account: Account): DataReview {
  const [signer, data] = atMost(2, params);
  const bytes = readBytes(data, 'payload');
  const { name, header, key, address } = readSigner(signer, account);
  if (key?.script !== false) throw new DappError(DATA_SIGN_ERROR.addressNotPK, 'That is a script, which has no key.');
  const path = canSign(account.wallet) && account.pathOf(key.hash);
  if (!path || path.purpose !== 1852) throw cannotSign('The wallet does not have that key.');
  if (account.wallet.device && address?.kind === 'pointer')
    throw cannotSign('A Ledger does not sign for a pointer address.');
  if (!address && path.role !== DREP_KEY.role) throw cannotSign("That is not the wallet's DRep.");

  const stake = address?.kind === 'base' ? address.stake : undefined;
  const otherStake = stake !== undefined && (stake.script || account.pathOf(stake.hash)?.role !== 2);
  const { text, exposed } = readMessage(bytes);
  const words = text ?? exposed;
  const likeHash = HASH_SIZES.includes(words === null ? bytes.length : isHex(words) ? words.length / 2 : 0);
  return { signer: name, header, path, otherStake, payload: hex.encode(bytes), text, exposed, likeHash };
}

/** Resolves with the CBOR of a COSE_Sign1 and of its COSE_Key. */
export async function signData(review: DataReview, signer: Signer): Promise<{ signature: string; key: string }> {
  const message = { address: hex.decode(review.header), payload: hex.decode(review.payload) };
  return signedMessage(message, await signer.signMessage(message, review.path));
}
