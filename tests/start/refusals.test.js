// A snapshot that cannot be used gets a message that names the cause, and leaves no file.
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { folderWith } from '../support/ancillary.js';
import { dataPath, describeWithData } from '../support/data.js';
import { tarOf } from '../support/mithril.js';
import { listen } from '../support/server.js';
import { NODE_SNAPSHOT, SLOT, newStore, nodeFiles, ourSnapshot, stoppedAfterTest } from './importing.js';

const blob = (...parts) => new Blob(parts);

describeWithData('a snapshot that cannot be used', () => {
  let ours;
  beforeAll(async () => void (ours = await ourSnapshot()));

  test('is not a snapshot, or is not there', async () => {
    const { refuses } = await newStore();
    await refuses(blob(), 'input', /it is empty/);
    await refuses(blob('\n<!doctype html>'), 'input', /it is a web page/);
    await refuses(blob(gzipSync(ours.file)), 'input', /gzip.*unpack it first/);
    await refuses(blob(tarOf(NODE_SNAPSHOT, ['meta'])), 'input', /a tar file/);
    await refuses(blob('hello'), 'input', /is not a snapshot/);
    await refuses(dataPath('chains/conway-tiny'), 'input', /There is no snapshot in .*conway-tiny/);
    await refuses(dataPath('nowhere'), 'input', /Could not read the snapshot .*nowhere/);
    await refuses('127.0.0.1:9/ledger.snapshot', 'input', /no such file.* A URL starts with http/);
    await refuses('mithril', 'input', /no such file.* mithril:NETWORK/);
    await refuses('ftp://127.0.0.1/snapshot', 'input', /starts with http/);
  });

  test('is cut short, too long, too large or damaged, and the same engine then takes a sound one', async () => {
    const { refuses, start } = await newStore();
    await refuses(blob(ours.file.subarray(0, -100)), 'input', /cut short/);
    await refuses(blob(ours.file, ours.file), 'input', /too long/);
    await refuses(blob(ours.file.with(2000, ~ours.file[2000])), 'input', /damaged at byte/);

    const { 'tables/tvar': tables, meta, state } = nodeFiles();
    await refuses(folderWith({ meta, state }), 'input', /lacks its tables file/);
    await refuses(folderWith({ state, 'tables/tvar': tables }), 'input', /lacks its meta file/);
    const folder = folderWith({ meta, state, 'tables/tvar': tables.subarray(0, 500) });
    await refuses(folder, 'input', /tables\/tvar file is truncated/);
    truncateSync(join(folder, 'tables/tvar'), 100 * 1024 ** 3);
    await refuses(folder, 'input', /too large for a snapshot: it has 101 GiB/);
    expect((await start(NODE_SNAPSHOT)).tip.slot).toBe(SLOT);
  });

  test('has another layout', async () => {
    const meta = JSON.stringify({ backend: 'utxohd-lsm', checksum: 1 });
    const { refuses } = await newStore();
    const lsm = folderWith({ meta, state: nodeFiles().state });
    await refuses(lsm, 'unsupported', /"utxohd-lsm".*start from genesis/);
    await refuses(blob(nodeFiles().state.with(1, 2)), 'unsupported', /version 2 .* start from genesis/);
  });

  test('is of another network', async () => {
    const { refuses } = await newStore({ node: dataPath('chains/preview') });
    await refuses(blob(ours.file), 'input', /another network than this one \(preview/);
    await refuses(NODE_SNAPSHOT, 'input', /another network than this one \(preview/);
    await refuses(join(folderWith({ state: nodeFiles().state }), 'state'), 'input', /another network/);
  });

  test('has another digest', async () => {
    const { refuses } = await newStore();
    for (const from of [blob(ours.file), NODE_SNAPSHOT]) {
      await refuses({ from, digest: 'ab'.repeat(32) }, 'input', new RegExp(`its digest is ${ours.digest}`));
    }
    await refuses({ from: NODE_SNAPSHOT, digest: ours.digest.slice(1) }, 'input', /64 hex digits.* has 63/);
    await refuses({ from: NODE_SNAPSHOT, digest: '' }, 'input', /64 hex digits.* has 0/);
  });

  test('is given to a store that exists', async () => {
    const { start } = await newStore();
    await start(NODE_SNAPSHOT);
    await expect(start(blob(ours.file))).rejects.toThrow('Only a new store can start from a snapshot.');
  });

  test('is refused by its end before a large download is read', async () => {
    const size = 10 * 1024 ** 3;
    const { url } = await stoppedAfterTest(
      listen(({ headers }, response) => {
        if (headers.range === `bytes=${size - 44}-`) return void response.writeHead(206).end(Buffer.alloc(44, 1));
        response.writeHead(200, { 'Content-Length': size }).write(ours.file.subarray(0, 1000));
      }),
    );
    await (await newStore()).refuses(`${url}ours`, 'source', /cut short/);
  });

  test.each([
    ['at its first write', 0],
    ['halfway', 3],
    ['as the store is made', 6],
  ])('meets a full disk %s, and is taken once there is room', async (_, room) => {
    const wrap = (folder) => ({
      ...folder,
      async open(name) {
        const file = await folder.open(name);
        function write(...args) {
          if (room-- <= 0) throw Object.assign(new Error('no space left'), { code: 'ENOSPC' });
          return file.write(...args);
        }
        return { ...file, write };
      },
    });
    const { engine, start } = await newStore({ wrap });
    await expect(start(NODE_SNAPSHOT)).rejects.toMatchObject({ kind: 'storage', trouble: 'full' });
    expect(await engine.call('open', {})).toEqual({ exists: false });
    room = Infinity;
    expect((await start(NODE_SNAPSHOT)).start.digest).toBe(ours.digest);
  });

  /** It sends all but the file's ending, by when the engine has begun a table, and then waits. */
  const stalling = () => stoppedAfterTest(listen((_, response) => response.write(ours.file.subarray(0, -44))));

  test('is cancelled halfway', async () => {
    const [{ url }, { start, path }, stop] = [await stalling(), await newStore(), new AbortController()];
    const failure = await start(`${url}ours`, { signal: stop.signal, onProgress: () => stop.abort() }).catch((e) => e);
    expect(failure).toBe(stop.signal.reason);
    expect(readdirSync(path)).toEqual([]);
  });

  test('is killed with tables written, and the next start finds no store', async () => {
    let flushed;
    const killing = new Promise((resolve) => (flushed = resolve));
    const neverFlush = (file) => ({ ...file, flush: () => new Promise(flushed) });
    const wrap = (folder) => ({ ...folder, open: (name) => folder.open(name).then(neverFlush) });
    const killed = await newStore({ wrap });
    const failure = killed.start(NODE_SNAPSHOT).catch((error) => error);
    await killing;
    killed.engine.close();
    expect((await failure).message).toMatch(/closed/);
    expect(readdirSync(killed.path)).not.toEqual([]);

    const { start } = await newStore({ path: killed.path });
    expect((await start(blob(ours.file))).start.digest).toBe(ours.digest);
  });
});
