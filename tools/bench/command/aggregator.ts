// A stand-in for a Mithril aggregator and its bucket. It lists one snapshot, and has only its ancillary archive.
import { createReadStream, statSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';

export interface Ancillary {
  /** The archive's path. */
  archive: string;
  unpackedBytes: number;
}

const LIST = 'artifact/cardano-database';
const ARCHIVE = 'ancillary.tar.zst';
const LISTED = { hash: '00'.repeat(32), network: 'private', beacon: { epoch: 0, immutable_file_number: 0 } };

const locationsAt = (uri: unknown) => [{ type: 'cloud_storage', uri, compression_algorithm: 'zstandard' }];

/** `path` is from the aggregator's `url`, which ends in a slash. */
export async function answerAsAggregator(response: ServerResponse, url: string, path: string, ancillary: Ancillary) {
  const detail = {
    ...LISTED,
    immutables: {
      average_size_uncompressed: 0,
      locations: locationsAt({ Template: `${url}{immutable_file_number}.tar.zst` }),
    },
    ancillary: { size_uncompressed: ancillary.unpackedBytes, locations: locationsAt(url + ARCHIVE) },
  };
  const reply = { [LIST]: [LISTED], [`${LIST}/${LISTED.hash}`]: detail }[path];
  if (reply) return void response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(reply));
  if (path !== ARCHIVE) return void response.writeHead(404).end();
  response.writeHead(200, { 'Content-Length': statSync(ancillary.archive).size, 'Cache-Control': 'no-store' });
  await pipeline(createReadStream(ancillary.archive, { highWaterMark: 1 << 20 }), response);
}
