// The few facts about a transaction's body that the engine's check leaves out. The engine remains its judge.
import { decodeFirst, type TagDecoder } from 'cborg';
import { invalidRequest } from './errors';

export interface Body {
  /** How many it names, whether or not they exist. */
  inputs: number;
  collateral: number;
  /** For each output, whether it has a datum or a script. */
  attachments: boolean[];
  certificateTypes: number[];
}

const FIELDS = { inputs: 0, outputs: 1, certificates: 4, collateral: 13 };
/** An array of three items before Alonzo, of four since, or of no stated length. */
const HEADS = [0x83, 0x84, 0x9f];

const content: TagDecoder = (decodeContent) => decodeContent();
/** Embedded CBOR, ratios and sets. */
const TAGS = { 24: content, 30: content, 258: content };

function listOf(item: unknown = []): unknown[] {
  if (Array.isArray(item)) return item;
  throw new Error('Not a list');
}

export function readBody(transaction: Uint8Array): Body {
  try {
    const [body] = decodeFirst(transaction.subarray(1), { useMaps: true, tags: TAGS }) as [unknown, Uint8Array];
    if (!HEADS.includes(transaction[0]!) || !(body instanceof Map)) throw new Error('Not a body');
    return {
      inputs: listOf(body.get(FIELDS.inputs)).length,
      collateral: listOf(body.get(FIELDS.collateral)).length,
      attachments: listOf(body.get(FIELDS.outputs)).map(
        (output) => (output instanceof Map ? output.size : listOf(output).length) > 2,
      ),
      certificateTypes: listOf(body.get(FIELDS.certificates)).map((certificate) => Number(listOf(certificate)[0])),
    };
  } catch {
    throw invalidRequest('This is not the CBOR of a transaction.');
  }
}
