// The format in which a book's contents are saved between launches (docs/internals/large-wallets.md).
//
//   "perdix-copy" · version (1 byte) · SHA-256 of the rest · the head's size (4 bytes) · the head, in JSON · the parts
//
// The parts are each page's prints and text, and then the outputs. They are used as they lie, so reading a copy parses
// only its head.
import { concatBytes } from '@noble/hashes/utils.js';
import type { KeyPath } from '../../protocol/account-types';
import type { Contents } from './book';
import { OwnOutputs, type OutputsSummary } from './own-outputs';
import { Page, type PageSummary } from './page';
import { TransactionList } from './transaction-list';

const VERSION = 1;
const MARK = Uint8Array.of(...new TextEncoder().encode('perdix-copy'), VERSION);
const DIGEST_SIZE = 32;
const BODY_START = MARK.length + DIGEST_SIZE;
const HEAD_SIZE_BYTES = 4;

interface Head {
  cursor: string | undefined;
  /** `size` is that of the page's text. */
  pages: (PageSummary & { size: number })[];
  keys: [hash: string, purpose: KeyPath['purpose'], role: KeyPath['role'], index: number, since: number][];
  outputs: OutputsSummary;
}

const digestOf = async (file: Uint8Array) =>
  new Uint8Array(await crypto.subtle.digest('SHA-256', file.subarray(BODY_START) as Uint8Array<ArrayBuffer>));

/** It reads the contents at once, so they may change while it runs. */
export async function writeCopy({ cursor, transactions, keys, outputs }: Contents): Promise<Uint8Array> {
  const packed = outputs.packed();
  const head: Head = {
    cursor,
    pages: transactions.pages.map(({ summary, text }) => ({ ...summary, size: text.length })),
    keys: Array.from(keys.values(), ({ hash, purpose, role, index, since }) => [hash, purpose, role, index, since]),
    outputs: packed.summary,
  };
  const headText = new TextEncoder().encode(JSON.stringify(head));
  const parts = transactions.pages.flatMap(({ prints, text }) => [new Uint8Array(prints.buffer), text]);
  const file = concatBytes(MARK, new Uint8Array(DIGEST_SIZE + HEAD_SIZE_BYTES), headText, ...parts, packed.text);
  new DataView(file.buffer).setUint32(BODY_START, headText.length);
  file.set(await digestOf(file), MARK.length);
  return file;
}

/** Undefined for a copy that is damaged or has another version. The engine can always give its contents again. */
export async function readCopy(file: Uint8Array): Promise<Contents | undefined> {
  if (!concatBytes(MARK, await digestOf(file)).every((byte, at) => byte === file[at])) return undefined;
  let at = BODY_START + HEAD_SIZE_BYTES;
  const take = (size: number) => file.subarray(at, (at += size));
  const headSize = new DataView(file.buffer, file.byteOffset).getUint32(BODY_START);
  const head: Head = JSON.parse(new TextDecoder().decode(take(headSize)));
  const pages = head.pages.map(({ size, ...summary }) => {
    const prints = new Float64Array(summary.count);
    new Uint8Array(prints.buffer).set(take(prints.byteLength));
    return new Page(summary, prints, take(size));
  });
  return {
    cursor: head.cursor,
    transactions: new TransactionList(pages),
    keys: new Map(
      head.keys.map(([hash, purpose, role, index, since]) => [hash, { purpose, role, index, hash, since }]),
    ),
    outputs: new OwnOutputs({ summary: head.outputs, text: file.subarray(at) }),
  };
}
