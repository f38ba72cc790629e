// perdix sync under Node: chains that other software made, and resuming.
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { browserPath } from '../../cli/browser/chromium.ts';
import { finished, perdix, start, storeFor, succeed } from '../support/command.js';
import { dataPath, describeWithData, readJson, refusalCases, refusalChain } from '../support/data.js';
import { blake2b256, manifestOf, nodeChunkFiles, publishInThirds } from '../support/mirror.js';
import { copyOf, scratch } from '../support/scratch.js';
import { host } from '../support/server.js';

describeWithData('chains from genesis', () => {
  test('mainnet epoch 0, by the pinned hashes, stopping at its boundary block on the way', async () => {
    const args = ['sync', '--source', dataPath('chains/mainnet-epoch0'), '--network', 'mainnet', '--data', scratch()];
    expect(await succeed(...args, '--to-slot', 0)).toMatchObject({ tip: { slot: 0, height: 1 } });
    const hash = '3bd04916b6bc2ad849d519cfae4ffe3b1a1660c098dbcd3e884073dd54bc8911';
    expect(await succeed(...args)).toMatchObject({ tip: { slot: 21599, height: 21586, hash }, transactions: 33 });
  });

  test.each([
    ['conway-devnet', 250479, '78ec9d2c3c3ce6cc833784ac405e92c4120fa0771ab65e8e770923bd43c9eaba'],
    ['conway-tiny', 994, '6685f44f32433d0817b6edf5f9e00aaaa3c4986524b8b453a620825747a936cc'],
  ])('%s', async (name, slot, hash) => {
    const node = dataPath('chains', name);
    expect(await storeFor(node).sync(node)).toMatchObject({ code: 0, json: { tip: { slot, hash }, refused: [] } });
  });
});

describeWithData('perdix sync', () => {
  const node = refusalChain('sound');
  const { tip } = refusalCases().sound;
  let mirror, chunks;

  beforeAll(async () => {
    mirror = await publishInThirds(node);
    ({ chunks } = manifestOf(mirror));
  });

  async function hostMirror(intercept) {
    const server = await host(mirror, intercept);
    onTestFinished(server.stop);
    return server;
  }

  /** A host that never sends the last chunk. `asked` resolves once it is asked to. */
  async function stallingHost() {
    let onAsked;
    const asked = new Promise((resolve) => (onAsked = resolve));
    const { url } = await hostMirror((request) => request.url.includes(chunks[2].hash) && (onAsked(), true));
    return { url, asked };
  }

  test('fetches only what is wanted and new', async () => {
    const [server, store] = [await hostMirror(), storeFor(node)];
    const fetched = () => server.requests.splice(0).sort();
    const filesOf = ({ hash, headers, witnesses }) =>
      [`/chunks/${hash}`, `/headers/${headers.hash}`, `/witnesses/${witnesses.hash}`].map((path) => `${path}.zst`);
    const files = (...wanted) => [...wanted.flatMap(filesOf), '/manifest.json'].sort();
    const inSecondChunk = chunks[1].lastSlot - 50;

    await store.sync(server.url, '--to-slot', inSecondChunk);
    expect(fetched()).toEqual(files(chunks[0], chunks[1]));
    await store.sync(server.url, '--to-slot', inSecondChunk);
    expect(fetched()).toEqual(files());
    expect((await store.sync(server.url)).json.tip).toEqual(tip);
    expect(fetched()).toEqual(files(chunks[2]));
    expect(await store.sync(server.url)).toMatchObject({ code: 0, json: { tip } });
    expect(fetched()).toEqual(files());
  });

  test('resumes from a node folder without reading what it has passed', async () => {
    const [copy, store] = [copyOf(node), storeFor(node)];
    expect((await store.sync(copy, '--to-slot', 1283)).json.tip.slot).toBe(1283);
    const [first] = nodeChunkFiles(copy);
    writeFileSync(first, readFileSync(first).subarray(0, -1));
    expect(await store.sync(copy)).toMatchObject({ code: 0, json: { tip } });
  });

  test('goes on to the next source when one is dead', async () => {
    const dead = await host(mirror);
    await dead.stop();
    expect(await storeFor(node).sync([dead.url, mirror])).toMatchObject({
      code: 0,
      json: { tip, failures: [{ source: dead.url, kind: 'source' }] },
    });
  });

  test("takes a source's genesis file only if the configuration pins its hash", async () => {
    const own = copyOf(node);
    const ShelleyGenesisHash = blake2b256(readFileSync(join(own, 'shelley-genesis.json')));
    rmSync(join(own, 'shelley-genesis.json'));
    const store = storeFor(own);
    expect(await store.sync(mirror)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('shelley-genesis.json'),
    });

    writeFileSync(
      join(own, 'config.json'),
      JSON.stringify({ ...readJson(join(own, 'config.json')), ShelleyGenesisHash }),
    );
    expect(await store.sync(mirror)).toMatchObject({ code: 0, json: { tip } });
  });

  test('stops at Ctrl-C, says where it stands, and resumes', async () => {
    const [{ url, asked }, store] = [await stallingHost(), storeFor(node)];
    const child = start([...store.syncArgs(url), '--json']);
    await asked;
    child.kill('SIGINT');
    const { code, stdout } = await finished(child);
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 1, outcome: 'stopped' });
    expect(await store.sync(mirror)).toMatchObject({ code: 0, json: { tip } });
  });

  test('stops at a Ctrl-C that comes while the browser starts', async () => {
    const browser = join(scratch(), 'chromium');
    // Chromium is started a second time where its sandbox cannot run.
    const interruptOnce = `mkdir '${browser}.started' && kill -INT $PPID`;
    writeFileSync(browser, `#!/bin/sh\n${interruptOnce}\nexec '${browserPath()}' "$@"\n`, { mode: 0o755 });
    const child = start([...storeFor(node).syncArgs(mirror), '--browser'], { PERDIX_BROWSER: browser });
    expect(await finished(child)).toMatchObject({ code: 1, stderr: expect.stringContaining('Stopped') });
  });

  test("leaves the user's own files in the store's folder alone", async () => {
    const data = scratch();
    const names = ['notes.txt', '1', 'segment.bak'];
    for (const name of names) writeFileSync(join(data, name), name);
    await succeed('sync', '--source', node, '--config', join(node, 'config.json'), '--data', data);
    expect(names.map((name) => readFileSync(join(data, name), 'utf8'))).toEqual(names);
  });

  test("makes no folder when the first source's genesis is wrong", async () => {
    const parent = scratch();
    const { code } = await perdix('sync', '--source', mirror, '--network', 'preview', '--data', join(parent, 'store'));
    expect([code, readdirSync(parent)]).toEqual([2, []]);
  });
});
