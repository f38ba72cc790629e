// perdix publish. The mirror is read back with another zstd decoder and another Blake2b.
import { readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { perdix, publish, storeFor, succeed } from '../support/command.js';
import { dataPath, describeWithData, refusalCases, refusalChain } from '../support/data.js';
import { blake2b256, chunkFile, manifestOf, nodeChunkFiles, rawChain } from '../support/mirror.js';
import { copyOf, scratch } from '../support/scratch.js';
import { blocksIn } from '../support/split.js';

const unpackedChain = (mirror) => Buffer.concat(manifestOf(mirror).chunks.map((chunk) => blocksIn(mirror, chunk)));
const holdsChainOf = (mirror, node) => unpackedChain(mirror).equals(rawChain(node));

describeWithData('perdix publish', () => {
  const sound = refusalChain('sound');

  test("holds the node's exact bytes, in chunks of about 4 MiB that are named by their hashes", async () => {
    const node = dataPath('chains/conway-devnet');
    const mirror = await publish(node);
    const { chunks, genesis, config } = manifestOf(mirror);
    expect(holdsChainOf(mirror, node)).toBe(true);
    expect(chunks.slice(0, -1).map(({ rawSize }) => Math.round(rawSize / 2 ** 20))).toEqual([4, 4]);
    expect(chunks.at(-1).lastSlot).toBe(250479);

    const files = [
      ...chunks.map((chunk) => ['chunks', chunk, 'zst']),
      ...chunks.map(({ headers }) => ['headers', headers, 'zst']),
      ...chunks.map(({ witnesses }) => ['witnesses', witnesses, 'zst']),
      ...[config, ...Object.values(genesis)].map((entry) => ['network', entry, 'json']),
    ];
    for (const [folder, { hash, size }, extension] of files) {
      const bytes = readFileSync(join(mirror, folder, `${hash}.${extension}`));
      expect({ hash: blake2b256(bytes), size: bytes.length }).toEqual({ hash, size });
    }
    expect(genesis.shelley.hash).toBe(blake2b256(readFileSync(join(node, 'shelley-genesis.json'))));
  });

  test('leaves out half a block, then appends as the last file grows, and never rewrites', async () => {
    const [node, mirror] = [copyOf(sound), scratch()];
    const last = nodeChunkFiles(node).at(-1);
    const whole = readFileSync(last);
    writeFileSync(last, whole.subarray(0, -100));
    const first = await perdix('publish', node, '--out', mirror);
    expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('not a whole block yet') });
    const store = storeFor(node);
    const { tip } = refusalCases().sound;
    expect(await store.sync(mirror)).toMatchObject({ code: 0, json: { tip: { height: tip.height - 1 } } });

    const [chunk] = manifestOf(mirror).chunks;
    const written = statSync(chunkFile(mirror, chunk)).mtimeMs;
    expect(await succeed('publish', node, '--out', mirror)).toMatchObject({ addedChunks: 0 });
    writeFileSync(last, whole);
    expect(await succeed('publish', node, '--out', mirror)).toMatchObject({ addedChunks: 1 });
    expect(manifestOf(mirror).chunks).toMatchObject([chunk, { blocks: 1 }]);
    expect(statSync(chunkFile(mirror, chunk)).mtimeMs).toBe(written);
    expect(holdsChainOf(mirror, node)).toBe(true);
    expect(await store.sync(mirror)).toMatchObject({ code: 0, json: { tip } });
  });

  test('publishes bytes that are not blocks with a warning, and every sync stops at them', async () => {
    const [node, mirror] = [copyOf(sound), scratch()];
    writeFileSync(nodeChunkFiles(node)[5], Buffer.alloc(100, 0xff));
    const warning = expect.stringContaining('byte 0 of immutable/00005.chunk');
    expect(await perdix('publish', node, '--out', mirror)).toMatchObject({ code: 0, stderr: warning });
    expect(holdsChainOf(mirror, node)).toBe(true);

    const store = storeFor(node);
    const damaged = { code: 1, stderr: expect.stringContaining('damaged') };
    expect([await store.sync(mirror), await store.sync(mirror)]).toMatchObject([damaged, damaged]);
  });

  test('does not extend a mirror with another chain or network', async () => {
    const mirror = await publish(sound);
    const before = manifestOf(mirror);
    const refusal = (cause) => ({ code: 2, stderr: expect.stringContaining(cause) });
    for (const fork of ['expired', 'tip-witness-torsion']) {
      expect(await perdix('publish', refusalChain(fork), '--out', mirror)).toMatchObject(refusal('different chain'));
    }
    expect(await perdix('publish', dataPath('chains/conway-tiny'), '--out', mirror)).toMatchObject(
      refusal('another network'),
    );
    expect(manifestOf(mirror)).toEqual(before);
  });

  test("does not overwrite someone else's manifest.json", async () => {
    const site = scratch();
    writeFileSync(join(site, 'manifest.json'), '{"name": "My site"}');
    expect((await perdix('publish', sound, '--out', site)).code).toBe(2);
    expect(readdirSync(site)).toEqual(['manifest.json']);
  });

  test('copies the checkpoints file that the configuration names, unless its hash is another', async () => {
    const node = copyOf(sound);
    const checkpoints = Buffer.from('{"checkpoints": []}');
    const hash = blake2b256(checkpoints);
    const config = JSON.parse(readFileSync(join(node, 'config.json')));
    const names = { CheckpointsFile: 'points.json', CheckpointsFileHash: hash };
    writeFileSync(join(node, 'config.json'), JSON.stringify({ ...config, ...names }));
    writeFileSync(join(node, 'points.json'), checkpoints);
    const mirror = await publish(node);
    expect(manifestOf(mirror).checkpoints).toEqual({ hash, size: checkpoints.length });
    expect(readFileSync(join(mirror, 'network', `${hash}.json`))).toEqual(checkpoints);

    writeFileSync(join(node, 'points.json'), '{}');
    const result = await perdix('publish', node, '--out', mirror);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(`should have ${hash}`) });
  });

  test("publishes nothing of the operator's own settings or folders", async () => {
    const node = copyOf(sound);
    const config = JSON.parse(readFileSync(join(node, 'config.json')));
    const own = { TraceOptionNodeName: 'secret-relay', ShelleyGenesisFile: join(node, config.ShelleyGenesisFile) };
    writeFileSync(join(node, 'config.json'), JSON.stringify({ ...config, ...own }));
    const mirror = await publish(node);
    const published = readFileSync(join(mirror, 'network', `${manifestOf(mirror).config.hash}.json`), 'utf8');
    expect([published.includes('secret-relay'), published.includes(node)]).toEqual([false, false]);
    const { ShelleyGenesisFile, RequiresNetworkMagic } = config;
    expect(JSON.parse(published)).toMatchObject({ ShelleyGenesisFile, RequiresNetworkMagic });
  });

  test('takes the configuration from --config', async () => {
    const node = copyOf(sound);
    rmSync(join(node, 'config.json'));
    expect(await perdix('publish', node, '--out', scratch())).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('config.json'),
    });
    expect(holdsChainOf(await publish(node, '--config', join(sound, 'config.json')), node)).toBe(true);
  });
});
