// A snapshot is found wherever a user would put it, and gives the ledger of a sync from genesis.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { crc32 } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { folderWith } from '../support/ancillary.js';
import { perdix, publish, serve, succeed } from '../support/command.js';
import { dataPath, describeWithData } from '../support/data.js';
import { editManifest, manifestOf } from '../support/mirror.js';
import { clientFor } from '../support/client.js';
import { host, listen } from '../support/server.js';
import { NODE_SNAPSHOT, SLOT, SPARSE, devnetState, newStore, nodeFiles, ourSnapshot } from './importing.js';
import { stoppedAfterTest } from './importing.js';

describeWithData('the place of a snapshot', () => {
  let ours;
  let path;
  beforeAll(async () => {
    ours = await ourSnapshot();
    path = join(folderWith({ 'my ledger': ours.file }), 'my ledger');
  });

  async function expectStart(from, voucher, more) {
    const { start, tip } = await (await newStore()).start(from, more);
    expect(tip).toMatchObject({ slot: SLOT, hash: ours.hash });
    expect(start).toMatchObject({
      state: 'provisional',
      digest: ours.digest,
      voucher: { digestGiven: false, ...voucher },
    });
  }

  /** The same ledger as nodes up to 10.3 wrote it: the tables' map stands in the place of the state's empty one. */
  function oneFile() {
    const { state, 'tables/tvar': tables } = nodeFiles();
    const at = state.indexOf(Buffer.from('86a0000087', 'hex')) + 1;
    return Buffer.concat([state.subarray(0, at), tables.subarray(1), state.subarray(at + 1)]);
  }

  describe('on disk', () => {
    test('our file, with its digest as a user may paste it', async () => {
      await expectStart(path, { kind: 'file', name: path });
      const digest = ` 0x${ours.digest.toUpperCase().replace(/.{8}/g, '$& ')}\u200b\n`;
      await expectStart({ from: pathToFileURL(path).href, digest }, { kind: 'file', digestGiven: true });
    });

    test('our file, with its digest among the other words that a command printed', async () => {
      const { hash, digest } = ours;
      const printed = [`Block   ${hash}\nDigest  ${digest}`, JSON.stringify({ hash, digest }), `"${digest}",`];
      for (const text of printed) await expectStart({ from: path, digest: text }, { digestGiven: true });
      const two = { from: path, digest: `Digest ${digest}\nDigest ${hash}` };
      await (await newStore()).refuses(two, 'input', /has other characters/);
    });

    test.each(['', 'ledger/', 'ledger/86354_db-analyser', 'ledger/86354_db-analyser/state'])(
      "the node's folder at '%s'",
      (inside) => expectStart(join(SPARSE, inside), { kind: 'node', name: NODE_SNAPSHOT }),
    );

    test('the newest whole one of several, by the number of its slot', async () => {
      const { state } = nodeFiles();
      const node = folderWith({
        ...nodeFiles('db/ledger/9/'),
        ...nodeFiles('db/ledger/86354/'),
        ...nodeFiles('db/ledger/90000/'),
        'db/ledger/90000/state': state.subarray(0, 5000),
        'db/ledger/100000/state': state,
      });
      await expectStart(node, { kind: 'node', name: join(node, 'db/ledger/86354') });
    });

    test("an old node's one file, whose checksum file is read", async () => {
      const checksum = crc32(oneFile()).toString(16).padStart(8, '0');
      const node = folderWith({ 'ledger/86354': oneFile(), 'ledger/86354.checksum': checksum });
      await expectStart(node, { kind: 'node', name: join(node, 'ledger/86354') });
      writeFileSync(join(node, 'ledger/86354.checksum'), '0000002a');
      await (await newStore()).refuses(join(node, 'ledger/86354'), 'input', /its checksum should be 42/);
    });

    test('a state file alone, before the first transaction', async () => {
      const store = await newStore({ node: dataPath('chains/conway-devnet') });
      const state = Buffer.from(devnetState(86392));
      // Fees in the pot show that a transaction has changed the outputs.
      state[state.indexOf(Buffer.from('86a0000087', 'hex')) + 3] = 1;
      await store.refuses(new Blob([state]), 'input', /only its state file/);
      const { tip } = await store.start(dataPath('chains/conway-devnet/expected/state.86392'));
      expect(tip.hash).toBe('1d38de4ffae6090c24151578d331b1021adb8f37d158011616db4d47d1704968');
    });
  });

  describe('picked in a page', () => {
    const inFolder = ([webkitRelativePath, bytes]) => Object.assign(new File([bytes], 'x'), { webkitRelativePath });

    test('a file', () => expectStart(new File([ours.file], 'a.snapshot'), { kind: 'file', name: 'a.snapshot' }));

    test("a node's whole folder", () => {
      const files = { 'db/immutable/00000.chunk': 'blocks', 'db/lock': '', ...nodeFiles('db/ledger/86354/') };
      return expectStart(Object.entries(files).map(inFolder), { kind: 'node', name: 'db/ledger/86354' });
    });

    test("a snapshot's files, one by one", () => {
      const files = Object.entries(nodeFiles()).map(([name, bytes]) => new File([bytes], name.split('/').at(-1)));
      return expectStart(files, { kind: 'node' });
    });
  });

  describe('at a URL', () => {
    test("our file, an old node's file, and a node's folder", async () => {
      const files = { ours: ours.file, old: oneFile(), ...nodeFiles('86354/') };
      const { url } = await stoppedAfterTest(
        listen((request, response) => {
          const file = files[new URL(request.url, 'http://host').pathname.slice(1)];
          response.writeHead(file ? 200 : 404).end(file);
        }),
      );
      await expectStart(`${url}ours?token=secret`, { kind: 'url', name: `${url}ours` });
      await expectStart(`${url}old`, { kind: 'url' });
      for (const path of ['86354', '86354/state']) await expectStart(url + path, { kind: 'url', name: `${url}86354/` });
      await (await newStore()).refuses(`${url}missing`, 'source', /Could not download .*missing: .* HTTP 404/);
    });

    test('a download that breaks goes on, and progress counts each byte once', async () => {
      const ranges = [];
      const { url } = await stoppedAfterTest(
        listen(({ headers: { range } }, response) => {
          ranges.push(range);
          if (range) return void response.writeHead(206).end(ours.file.subarray(parseInt(range.slice(6))));
          response.writeHead(200, { 'Content-Length': ours.file.length });
          response.write(ours.file.subarray(0, 1000), () => response.socket.end());
        }),
      );
      const progress = [];
      await expectStart(`${url}ours`, { kind: 'url' }, { onProgress: (now) => progress.push(now) });
      expect(ranges).toEqual([undefined, 'bytes=1000-']);
      expect(progress.at(-1)).toEqual({ bytes: ours.file.length, totalBytes: ours.file.length });
    });
  });

  describe("a mirror's offer", () => {
    let mirror;
    beforeAll(async () => void (mirror = await publish(SPARSE, '--snapshot', path)));

    test('is told of before a sync, and counts only with the digest', async () => {
      const { url } = await stoppedAfterTest(serve(mirror));
      const { headStarts } = await (await clientFor(SPARSE)).chainSize({ sources: [SPARSE, url] });
      expect(headStarts).toMatchObject([{ from: 'mirror', needs: 'digest', downloadBytes: ours.file.length }]);

      const [store, sources] = [await newStore(), [SPARSE, url]];
      await store.refuses('mirror', 'input', /counts only with its digest/, { sources });
      await store.refuses({ from: 'mirror', digest: '0'.repeat(64) }, 'input', /not the one given/, { sources });
      await store.refuses(url.slice(0, -1), 'input', /is one of the sources.*--start-from mirror/, { sources });
      const from = { from: 'mirror', digest: ours.digest };
      await store.refuses(from, 'input', /None of the sources offers/, { sources: [SPARSE] });
      await expectStart(from, { kind: 'mirror', name: url, digestGiven: true }, { sources });
    });

    test("is not believed for the manifest's digest, and a damaged one gives way to the next mirror's", async () => {
      const liar = await publish(SPARSE, '--snapshot', path);
      const digest = '1'.repeat(64);
      editManifest(liar, ({ snapshot }) => (snapshot.digest = digest));
      await (await newStore()).refuses({ from: 'mirror', digest }, 'input', /its digest is/, { sources: [liar] });

      const damaged = (request, response) => request.url.endsWith('.bin') && response.end(ours.file.toReversed());
      const sources = [(await stoppedAfterTest(host(mirror, damaged))).url, mirror];
      await expectStart({ from: 'mirror', digest: ours.digest }, { name: mirror, digestGiven: true }, { sources });
    });

    test('is added to a manifest of version 1, stays through later runs, and can be withdrawn', async () => {
      const out = await publish(SPARSE);
      const before = manifestOf(out);
      const again = (...more) => succeed('publish', SPARSE, '--out', out, ...more);
      const cut = join(folderWith({ cut: ours.file.subarray(0, -1) }), 'cut');
      const refusal = async (node, file) =>
        (await perdix('publish', node, '--out', folderWith({}), '--snapshot', file)).json;
      expect((await refusal(SPARSE, cut)).error.message).toMatch(/cut short/);
      expect((await refusal(dataPath('chains/conway-tiny'), path)).error.message).toMatch(/another network/);

      await again('--snapshot', path);
      expect((await again()).snapshot).toEqual({ slot: SLOT, digest: ours.digest });
      const { snapshot, ...rest } = manifestOf(out);
      expect(rest).toEqual(before);
      expect(readFileSync(join(out, 'snapshot', `${snapshot.parts[0].hash}.bin`))).toEqual(ours.file);

      await again('--snapshot', 'none');
      await again();
      expect([manifestOf(out), readdirSync(join(out, 'snapshot'))]).toEqual([before, []]);
    });
  });
});
