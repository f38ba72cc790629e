// Mithril's ancillary archives: on disk, from a stand-in for the aggregator, and through the gateway.
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Gateway } from '../../cli/gateway/gateway.ts';
import { PAGE_PLACES } from '../../workers/start/places.ts';
import { MANIFEST, ancillaryOf, ancillarySigner, folderWith, manifestFor, packed } from '../support/ancillary.js';
import { clientFor } from '../support/client.js';
import { dataPath, describeWithData } from '../support/data.js';
import { repeatingFrame } from '../support/mirror.js';
import { mithrilHost, recorded, tarOf, zstdFrame } from '../support/mithril.js';
import { listen } from '../support/server.js';
import { SLOT, SPARSE, newStore, nodeFiles, ourSnapshot, stoppedAfterTest } from './importing.js';

const PREVIEW = dataPath('chains/preview');

describeWithData("Mithril's ancillary archive", () => {
  const signer = ancillarySigner();
  const withKey = (from) => ({ from: from instanceof Buffer ? new Blob([from]) : from, ancillaryKey: signer.text });
  let digest, newest, older, files;
  beforeAll(async () => {
    ({ digest } = await ourSnapshot());
    newest = nodeFiles('ledger/86354/');
    // It would be refused for its checksum, if it were read to its end.
    older = { ...nodeFiles('ledger/9000/'), 'ledger/9000/meta': '{"backend":"utxohd-mem","checksum":1}' };
    files = { 'immutable/00020.chunk': 'blocks', ...newest, ...older };
  });

  /** The aggregator's three newest snapshots have these archives. One that is null has expired. */
  function aggregatorWith(archives, { node = SPARSE, network = 'devnet' } = {}) {
    const edit = ({ ancillary }, index = 0) => (ancillary.locations[0].uri = `/bucket/ancillary-${index}`);
    function intercept({ url }, response) {
      const listed = recorded('list').findIndex(({ hash }) => url.endsWith(hash));
      if (listed > 0) {
        const detail = { ...recorded('detail'), network, hash: recorded('list')[listed].hash };
        edit(detail, listed);
        return response.end(JSON.stringify(detail));
      }
      const [, index] = /^\/bucket\/ancillary-(\d)$/.exec(url) ?? [];
      return index && response.writeHead(archives[index] ? 200 : 404).end(archives[index]);
    }
    return stoppedAfterTest(mithrilHost(node, { network, edit, intercept }));
  }

  test("gives its newest snapshot, in Mithril's order or any other", async () => {
    const manifest = { [MANIFEST]: manifestFor(files, signer) };
    const mixed = Object.entries(files).sort(([a], [b]) => b.split('/').at(-1).localeCompare(a.split('/').at(-1)));
    const wholeFolder = zstdFrame(tarOf(folderWith({ ...files, ...manifest }), ['--format=pax', '--sort=name', '.']));
    const archives = [ancillaryOf(files, signer), packed({ ...manifest, ...older, ...newest }), wholeFolder];
    for (const archive of [...archives, packed({ ...Object.fromEntries(mixed), ...manifest })]) {
      const path = join(folderWith({ 'a.tar.zst': archive }), 'a.tar.zst');
      const { start } = await (await newStore()).start({ from: path, ancillaryKey: signer.hex });
      expect(start).toMatchObject({ slot: SLOT, digest, voucher: { kind: 'mithril', name: path } });
    }
  });

  test('counts only if the key signed every file that is read', async () => {
    const { refuses } = await newStore();
    const manifest = manifestFor(files, signer);
    const refusesWith = (changes, cause) =>
      refuses(withKey(packed({ ...files, [MANIFEST]: manifest, ...changes })), 'input', cause);
    await refuses(withKey(packed(files)), 'input', /not signed: it has no ancillary_manifest.json/);
    await refusesWith({ [MANIFEST]: JSON.stringify({ data: JSON.parse(manifest).data }) }, /manifest is not signed/);
    await refusesWith({ [MANIFEST]: manifestFor(files, ancillarySigner()) }, /not signed with this network's key/);
    await refusesWith({ 'ledger/86354/meta': `${newest['ledger/86354/meta']} ` }, /meta is not the file that/);
    await refusesWith(nodeFiles('ledger/86355/'), /does not list ledger\/86355/);
    await refuses(withKey(ancillaryOf({ 'immutable/00020.chunk': 'x' }, signer)), 'input', /holds no ledger snapshot/);

    const sound = new Blob([ancillaryOf(files, signer)]);
    await refuses(sound, 'input', /a private network has no pinned key/);
    await refuses({ from: sound, ancillaryKey: signer.text.slice(2) }, 'input', /ancillary.vkey/);
    await refuses({ ...withKey(sound), digest: '0'.repeat(64) }, 'input', /not the snapshot that was expected/);
  });

  test('of a public network counts only under the pinned key', async () => {
    const { refuses } = await newStore({ node: PREVIEW });
    const archive = packed({ [MANIFEST]: manifestFor(files, signer), ...files });
    await refuses(new Blob([archive]), 'input', /not signed with this network's key/);
    await refuses(withKey(archive), 'input', /key of preview is pinned/);
  });

  test('is refused if it is cut short, damaged or a bomb', async () => {
    const { refuses } = await newStore();
    const archive = ancillaryOf(files, signer);
    await refuses(withKey(archive.subarray(0, 8000)), 'input', /cut short/);
    await refuses(withKey(archive.subarray(0, -1)), 'input', /cut short/);
    await refuses(withKey(Buffer.concat([archive, Buffer.from('more')])), 'input', /zstd cannot unpack it/);
    await refuses(withKey(zstdFrame(Buffer.alloc(2000, 'text'))), 'input', /not a tar file/);
    await refuses(withKey(repeatingFrame(0, 80_000)), 'input', /too large: .* unpack to over/);
  });

  test('is offered before a sync, and an expired one gives way to the next', async () => {
    const host = await aggregatorWith([null, ancillaryOf(files, signer)]);
    const from = `mithril:${host.aggregator}/`;
    const { headStarts } = await (await clientFor(SPARSE)).chainSize({ sources: [from] });
    expect(headStarts).toMatchObject([{ kind: 'mithril', from, needs: 'ancillaryKey', unpackedBytes: 1836970369 }]);
    const { start } = await (await newStore()).start(withKey(from));
    expect(start).toMatchObject({ digest, voucher: { kind: 'mithril', name: from } });
  });

  test('that is badly signed, or is a plain snapshot, is not passed over in silence', async () => {
    const { refuses } = await newStore();
    const from = async (...archives) => withKey(`mithril:${(await aggregatorWith(archives)).aggregator}`);
    await refuses(await from(packed(files), ancillaryOf(files, signer)), 'source', /not signed/);
    await refuses(await from(nodeFiles().state), 'source', /another kind of file/);
    await refuses(await from(), 'source', /ancillary archive: the server answered HTTP 404/);
  });

  test('of another network is refused before it is downloaded', async () => {
    const host = await aggregatorWith([ancillaryOf(files, signer)], { network: 'preprod' });
    const { refuses } = await newStore({ node: PREVIEW });
    await refuses(`mithril:${host.aggregator}`, 'input', /it is preprod's, and the store is on preview/);
    await refuses('mithril:Mainnet', 'input', /it is mainnet's/);
    expect(host.requests.filter((path) => path.includes('bucket'))).toEqual([]);
  });

  test("by a network's name comes through the sources' aggregator, if they have one", async () => {
    const host = await aggregatorWith([packed(newest)], { node: PREVIEW, network: 'preview' });
    const { refuses } = await newStore({ node: PREVIEW });
    const noMirror = `${host.url}nothing/`;
    await refuses('mithril:preview', 'input', /PERDIX_MITHRIL_URL is "none"/, { sources: [PREVIEW, noMirror] });
    const sources = [PREVIEW, `mithril:${host.aggregator}`];
    await refuses('mithril:preview', 'input', /another network than this one \(preview/, { sources });
  });

  test('comes through the gateway, also the one before an expired one', async () => {
    const host = await aggregatorWith([null, ancillaryOf(files, signer)]);
    const gateway = new Gateway(new URL(`${host.aggregator}/`));
    const { url } = await stoppedAfterTest(listen((ask, reply) => gateway.respond(ask, reply, ask.url.slice(1), {})));
    const { start } = await (await newStore()).start(withKey(`mithril:${url}aggregator`), { places: PAGE_PLACES });
    expect(start.digest).toBe(digest);
  });

  test("is read by a page through the storage's JSON API, which allows every origin", async () => {
    const api = 'https://storage.googleapis.com/storage/v1/b/cdn.aggregator.release-preprod.api.mithril.network/o/';
    const aggregator = 'https://aggregator.invalid/artifact/cardano-database';
    const replies = {
      [aggregator]: JSON.stringify(recorded('list')),
      [`${aggregator}/${recorded('detail').hash}`]: JSON.stringify({ ...recorded('detail'), network: 'devnet' }),
      [`${api}cardano-database%2Fancillary%2Fpreprod-e294-i5810.ancillary.tar.zst?alt=media`]: ancillaryOf(
        files,
        signer,
      ),
    };
    const store = await newStore();
    // No request leaves this process.
    const realFetch = globalThis.fetch;
    globalThis.fetch = async ({ href }) => new Response(replies[href], { status: replies[href] ? 200 : 404 });
    onTestFinished(() => void (globalThis.fetch = realFetch));
    const { start } = await store.start(withKey('mithril:https://aggregator.invalid'), { places: PAGE_PLACES });
    expect(start.digest).toBe(digest);
  });
});
