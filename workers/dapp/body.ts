// The few facts about a transaction's body that the engine's check leaves out. The engine remains its judge.
import { hex } from '@scure/base';
import { decodeFirst, type TagDecoder } from 'cborg';
import type { Amount } from '../types';
import { addressText } from '../wallet/address';
import { invalidRequest } from './errors';

export interface PoolTerms {
  pledge: Amount;
  cost: Amount;
  /** From 0 to 1. */
  margin: number;
  rewardAddress: string;
  /** The hashes of their stake keys. */
  owners: string[];
}

export interface Body {
  /** How many it names, whether or not they exist. */
  inputs: number;
  collateral: number;
  /** The ids of the transactions whose outputs it spends, reads or puts up as collateral. */
  parents: string[];
  /** For each output, whether it has a datum or a script. */
  attachments: boolean[];
  certificateTypes: number[];
  /** For each certificate that registers a pool. */
  poolTerms: (PoolTerms | undefined)[];
  /** The only keys whose signatures a Plutus script can see. */
  requiredSigners: string[];
  networkId: number | undefined;
}

const FIELDS = {
  inputs: 0,
  outputs: 1,
  certificates: 4,
  collateral: 13,
  requiredSigners: 14,
  networkId: 15,
  referenceInputs: 18,
};
const POOL_REGISTRATION = 3;
/** An array of three items before Alonzo, of four since, or of no stated length. */
const HEADS = [0x83, 0x84, 0x9f];

const content: TagDecoder = (decodeContent) => decodeContent();
/** Embedded CBOR, ratios and sets. */
const TAGS = { 24: content, 30: content, 258: content };

function listOf(item: unknown = []): unknown[] {
  if (Array.isArray(item)) return item;
  throw new Error('Not a list');
}

const hashesOf = (item: unknown) => listOf(item).map((hash) => hex.encode(hash as Uint8Array));

function poolTermsOf([type, , , pledge, cost, margin, rewardAccount, owners]: unknown[]): PoolTerms | undefined {
  if (type !== POOL_REGISTRATION) return undefined;
  const [numerator, denominator] = listOf(margin);
  return {
    pledge: String(pledge),
    cost: String(cost),
    margin: Number(numerator) / Number(denominator),
    rewardAddress: addressText(rewardAccount as Uint8Array),
    owners: hashesOf(owners),
  };
}

export function readBody(transaction: Uint8Array): Body {
  try {
    const [body] = decodeFirst(transaction.subarray(1), { useMaps: true, tags: TAGS }) as [unknown, Uint8Array];
    if (!HEADS.includes(transaction[0]!) || !(body instanceof Map)) throw new Error('Not a body');
    const certificates = listOf(body.get(FIELDS.certificates)).map(listOf);
    const named = [FIELDS.inputs, FIELDS.collateral, FIELDS.referenceInputs].flatMap((field) =>
      listOf(body.get(field)),
    );
    return {
      inputs: listOf(body.get(FIELDS.inputs)).length,
      collateral: listOf(body.get(FIELDS.collateral)).length,
      parents: hashesOf(named.map((input) => listOf(input)[0])),
      attachments: listOf(body.get(FIELDS.outputs)).map(
        (output) => (output instanceof Map ? output.size : listOf(output).length) > 2,
      ),
      certificateTypes: certificates.map(([type]) => Number(type)),
      poolTerms: certificates.map(poolTermsOf),
      requiredSigners: hashesOf(body.get(FIELDS.requiredSigners)),
      networkId: body.get(FIELDS.networkId),
    };
  } catch {
    throw invalidRequest('This is not the CBOR of a transaction.');
  }
}
