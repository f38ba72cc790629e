// A stand-in for a Mithril aggregator and its bucket. It lists one snapshot, and has the archives that it is given.
import { createReadStream, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { packTar } from 'modern-tar';
import { withDevtools } from '../../../workers/platform/node';

export interface Ancillary {
  /** The archive's path. */
  archive: string;
  unpackedBytes: number;
}

/** A folder with an archive for each of a node's chunks. */
export interface Immutables {
  folder: string;
  lastNumber: number;
  averageBytes: number;
}

const LIST = 'artifact/cardano-database';
const ANCILLARY = 'ancillary.tar.zst';
const HASH = '00'.repeat(32);
/** That of Mithril's aggregators, unless they are told otherwise. */
const ZSTD_LEVEL = 9;
const READ_BYTES = 1 << 20;

const locationsAt = (uri: unknown) => [{ type: 'cloud_storage', uri, compression_algorithm: 'zstandard' }];

/** Packs each chunk of a node's folder with its two indices, as Mithril does. */
export async function writeImmutables(node: string, folder: string): Promise<Immutables> {
  const immutable = join(node, 'immutable');
  const numbers = readdirSync(immutable)
    .flatMap((name) => /^(\d+)\.chunk$/.exec(name)?.[1] ?? [])
    .sort();
  let bytes = 0;
  mkdirSync(folder, { recursive: true });
  await withDevtools(async (engine) => {
    for (const number of numbers) {
      const names = ['chunk', 'primary', 'secondary'].map((kind) => `immutable/${number}.${kind}`);
      const entries = names
        .filter((name) => existsSync(join(node, name)))
        .map((name) => ({ name, body: readFileSync(join(node, name)) }))
        .map(({ name, body }) => ({ header: { name, size: body.length }, body }));
      const tar = await packTar(entries);
      bytes += tar.length;
      const packed = await engine.exchange('zstd', { level: ZSTD_LEVEL }, tar);
      writeFileSync(join(folder, `${number}.tar.zst`), packed.bytes);
    }
  }, 1);
  return { folder, lastNumber: Number(numbers.at(-1)), averageBytes: Math.round(bytes / numbers.length) };
}

/** `path` is from the aggregator's `url`, which ends in a slash. */
export async function answerAsAggregator(
  response: ServerResponse,
  url: string,
  path: string,
  { ancillary, immutables }: { ancillary?: Ancillary; immutables?: Immutables },
) {
  const beacon = { epoch: 0, immutable_file_number: immutables?.lastNumber ?? 0 };
  const listed = { hash: HASH, network: 'private', beacon };
  const detail = {
    ...listed,
    immutables: {
      average_size_uncompressed: immutables?.averageBytes ?? 0,
      locations: locationsAt({ Template: `${url}{immutable_file_number}.tar.zst` }),
    },
    ancillary: ancillary && { size_uncompressed: ancillary.unpackedBytes, locations: locationsAt(url + ANCILLARY) },
  };
  const reply = { [LIST]: [listed], [`${LIST}/${HASH}`]: detail }[path];
  if (reply) return void response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(reply));
  const chunk = immutables && /^\d+\.tar\.zst$/.test(path) ? join(immutables.folder, path) : undefined;
  const file = path === ANCILLARY ? ancillary?.archive : chunk;
  if (file === undefined || !existsSync(file)) return void response.writeHead(404).end();
  const { size } = statSync(file);
  response.writeHead(200, { 'Content-Length': size, 'Cache-Control': 'no-store' });
  // A large buffer for each small archive would keep the garbage collector busy, on the cores that are being measured.
  if (size <= READ_BYTES) return void response.end(readFileSync(file));
  await pipeline(createReadStream(file, { highWaterMark: READ_BYTES }), response);
}
