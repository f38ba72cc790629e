// A node's folder, served on loopback as a Mithril aggregator and its bucket would serve it. The replies are the recorded
// ones of release-preprod with other values, and the archives are made with none of the product's code.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { dataPath, readJson } from './data.js';
import { nodeChunkFiles } from './mirror.js';
import { listen } from './server.js';

export const recorded = (name) => readJson(dataPath('mithril/preprod-real', `cardano_database_${name}.json`));

const BLOCK_BYTES = 128 * 1024;

/** A zstd frame (RFC 8878) of uncompressed blocks. Like Mithril's, it states no size. */
export function zstdFrame(bytes) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 7 << 3])];
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    const block = bytes.subarray(start, start + BLOCK_BYTES);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | (start + BLOCK_BYTES >= bytes.length ? 1 : 0), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

export const tarOf = (folder, names) =>
  execFileSync('tar', ['-cf', '-', '-C', folder, ...names], { maxBuffer: Infinity });

/** `number` has its five digits. */
export function archiveOf(node, number) {
  const names = ['chunk', 'primary', 'secondary'].map((kind) => `immutable/${number}.${kind}`);
  return zstdFrame(
    tarOf(
      node,
      names.filter((name) => existsSync(join(node, name))),
    ),
  );
}

/**
 * Resolves with a server whose `aggregator` and `genesisUrl` are URLs. Any /BUCKET/NNNNN.tar.zst is an archive, and the
 * snapshot names `buckets`. `edit` may change the snapshot. `intercept` returns true for a request that it has taken
 * over. As on the real hosts, only the aggregator allows other origins.
 */
export async function mithrilHost(node, { network = 'preview', buckets = ['bucket'], edit, intercept } = {}) {
  function detail() {
    const snapshot = { ...recorded('detail'), network };
    const [location] = snapshot.immutables.locations;
    snapshot.beacon.immutable_file_number = parseInt(basename(nodeChunkFiles(node).at(-1)));
    snapshot.immutables.locations = buckets.map((bucket) => ({
      ...location,
      uri: { Template: `${server.url}${bucket}/{immutable_file_number}.tar.zst` },
    }));
    edit?.(snapshot);
    return snapshot;
  }

  function contentAt(path) {
    const [, number] = /^\/\w+\/(\d{5})\.tar\.zst$/.exec(path) ?? [];
    const [, file] = /^\/book\/(?:\w+\/)?([\w-]+\.json)$/.exec(path) ?? [];
    if (number && existsSync(join(node, 'immutable', `${number}.chunk`))) return archiveOf(node, number);
    if (file && existsSync(join(node, file))) return readFileSync(join(node, file));
    if (path === '/aggregator/artifact/cardano-database') return JSON.stringify(recorded('list'));
    if (path === `/aggregator/artifact/cardano-database/${recorded('detail').hash}`) return JSON.stringify(detail());
    return undefined;
  }

  const server = await listen((request, response) => {
    if (request.url.startsWith('/aggregator/')) response.setHeader('Access-Control-Allow-Origin', '*');
    if (intercept?.(request, response)) return;
    const content = contentAt(request.url);
    response.writeHead(content ? 200 : 404).end(content);
  });
  return {
    ...server,
    aggregator: `${server.url}aggregator`,
    genesisUrl: `${server.url}book/{network}/`,
    /** The numbers of the archives that were asked for. */
    archives: () => server.requests.filter((path) => path.endsWith('.tar.zst')).map((path) => parseInt(basename(path))),
  };
}
