// The COSE structures of a signed message (CIP-8). What is signed is a structure around the message, so it can never be
// the id of a transaction.
import { blake2b } from '@noble/hashes/blake2.js';
import { hex } from '@scure/base';
import { encode } from 'cborg';
import type { Signature } from '../vault/vault-api';

export interface Message {
  /** The address, or the hash of the DRep's key, in whose name it is signed. */
  address: Uint8Array;
  payload: Uint8Array;
}

/** `hashed`: the message was too long for a device to show, so the structure holds its hash in its place. */
export type MessageSignature = Signature & { hashed?: boolean };

const EDDSA = -8;

const headersOf = ({ address }: Message) => encode(new Map().set(1, EDDSA).set('address', address));

const payloadOf = ({ payload }: Message, hashed: boolean) => (hashed ? blake2b(payload, { dkLen: 28 }) : payload);

export const bytesToSign = (message: Message, hashed = false) =>
  encode(['Signature1', headersOf(message), new Uint8Array(), payloadOf(message, hashed)]);

/** The CBOR of a COSE_Sign1 and of its COSE_Key, in hex. */
export function signedMessage(message: Message, { signature, publicKey, hashed = false }: MessageSignature) {
  // Its type is an octet key pair (1), and its curve Ed25519 (6).
  const key = new Map().set(1, 1).set(3, EDDSA).set(-1, 6).set(-2, publicKey);
  const signed = [headersOf(message), { hashed }, payloadOf(message, hashed), signature];
  return { signature: hex.encode(encode(signed)), key: hex.encode(encode(key)) };
}
