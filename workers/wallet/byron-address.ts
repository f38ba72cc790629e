// The envelope of a Byron address (CIP-19): a payload of root, attributes and type, and the payload's CRC.
import { decode, decodeFirst } from 'cborg';

export interface ByronPayload {
  root: Uint8Array;
  /** The CBOR of its attributes, which a witness must repeat byte for byte. */
  attributes: Uint8Array;
  /** Absent on mainnet. */
  magic?: number;
}

const ENVELOPE = [0x82, 0xd8, 0x18];
const PAYLOAD_HEAD = [0x83, 0x58, 0x1c];
const ROOT_END = PAYLOAD_HEAD.length + 28;
const MAGIC_ATTRIBUTE = 2;

const startsWith = (bytes: Uint8Array, head: number[]) => head.every((byte, at) => bytes[at] === byte);

export function crc32(bytes: Uint8Array): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

/** Undefined unless the bytes are a whole Byron address with the right CRC. */
export function byronPayload(bytes: Uint8Array): ByronPayload | undefined {
  if (!startsWith(bytes, ENVELOPE)) return undefined;
  try {
    const [payload, crc] = decodeFirst(bytes.subarray(ENVELOPE.length)) as [unknown, Uint8Array];
    if (!(payload instanceof Uint8Array) || decode(crc) !== crc32(payload)) return undefined;
    if (!startsWith(payload, PAYLOAD_HEAD)) return undefined;
    const [attributes, type] = decodeFirst(payload.subarray(ROOT_END), { useMaps: true }) as [unknown, Uint8Array];
    if (!(attributes instanceof Map) || !Number.isInteger(decode(type))) return undefined;
    const parts = {
      root: payload.slice(PAYLOAD_HEAD.length, ROOT_END),
      attributes: payload.slice(ROOT_END, -type.length),
    };
    if (!attributes.has(MAGIC_ATTRIBUTE)) return parts;
    const magic: unknown = decode(attributes.get(MAGIC_ATTRIBUTE) as Uint8Array);
    return typeof magic === 'number' ? { ...parts, magic } : undefined;
  } catch {
    return undefined;
  }
}
