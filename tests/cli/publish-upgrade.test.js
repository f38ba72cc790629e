// `publish` on a mirror of plain chunks, and a live mirror's split chunks.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { MirrorFolder } from '../../cli/publish/mirror-folder.ts';
import { Packer } from '../../cli/publish/packer.ts';
import { publishMirror } from '../../cli/publish/publish.ts';
import { clientFor } from '../support/client.js';
import { nodeFolder, streamOf, withForge } from '../support/forks.js';
import { chunkFile, manifestOf } from '../support/mirror.js';
import { copyOf, scratch } from '../support/scratch.js';
import { blocksIn, streamsOf } from '../support/split.js';

let net;
beforeAll(async () => {
  net = await withForge(async (forge) => {
    const early = await forge.grow(forge.origin, 125);
    const chain = await forge.grow(early, 25);
    const live = {};
    for (const [form, temporary] of Object.entries({ plain: true, split: false })) {
      const { folder, mirror, show } = await forge.liveMirror({ temporary });
      await show(early);
      await mirror.close();
      live[form] = folder;
    }
    const split = await forge.mirror(chain, 25, { split: true });
    return {
      ...forge,
      ...chain,
      early,
      live,
      split,
      plain: await forge.mirror(early),
      blockFiles: nodeFolder(chain, 25),
    };
  });
});
afterEach(() => vi.restoreAllMocks());

const publishInto = (out) => publishMirror({ node: net.blockFiles, out, network: net.network, level: 1 });
const chainIn = (mirror) => Buffer.concat(manifestOf(mirror).chunks.map((chunk) => blocksIn(mirror, chunk)));
const formsIn = (mirror) => manifestOf(mirror).chunks.map(({ witnesses }) => (witnesses ? 'split' : 'plain'));
const hintsIn = (mirror) => Buffer.concat(manifestOf(mirror).chunks.map((chunk) => streamsOf(mirror, chunk).hints));

async function expectWhole(mirror) {
  expect([manifestOf(mirror).version, new Set(formsIn(mirror))]).toEqual([2, new Set(['split'])]);
  expect(chainIn(mirror).equals(streamOf(net.blocks))).toBe(true);
  expect(hintsIn(mirror).length).toBeGreaterThan(0);
  expect(hintsIn(mirror).equals(hintsIn(net.split.folder))).toBe(true);
  const store = await clientFor(net.node);
  expect(await store.sync(mirror)).toMatchObject({ tip: net.tip, sources: [{ state: 'serving' }] });
}

test('upgrades and extends a mirror, and keeps the old files for their readers until the next run', async () => {
  const mirror = copyOf(net.plain.folder);
  const before = manifestOf(mirror);
  expect(before.version).toBe(1);
  await publishInto(mirror);
  await expectWhole(mirror);
  expect(Buffer.concat(before.chunks.map((chunk) => blocksIn(mirror, chunk)))).toEqual(streamOf(net.early.blocks));

  const upgraded = manifestOf(mirror);
  expect(await publishInto(mirror)).toMatchObject({ addedChunks: 0 });
  expect(manifestOf(mirror)).toEqual(upgraded);
  expect(before.chunks.filter((chunk) => existsSync(chunkFile(mirror, chunk)))).toEqual([]);
  for (const folder of ['chunks', 'headers', 'witnesses']) {
    expect(readdirSync(join(mirror, folder))).toHaveLength(upgraded.chunks.length);
  }
});

test('an upgrade that is interrupted leaves a whole mirror of both forms, and goes on from there', async () => {
  const mirror = copyOf(net.plain.folder);
  // With such a clock, every step is followed by a manifest.
  let now = performance.now();
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 20_000));
  const { writeManifest } = MirrorFolder.prototype;
  vi.spyOn(MirrorFolder.prototype, 'writeManifest').mockImplementation(async function (manifest) {
    if (manifest.chunks[2].witnesses) throw new Error('The disk is full.');
    await writeManifest.call(this, manifest);
  });
  await expect(publishInto(mirror)).rejects.toThrow('The disk is full.');
  vi.restoreAllMocks();

  expect(formsIn(mirror)).toEqual(['split', 'split', 'plain', 'plain', 'plain']);
  const store = await clientFor(net.node);
  expect(await store.sync(mirror, { keeping: 'wallet', validation: 'consensus' })).toMatchObject({
    tip: net.early.tip,
  });
  const plans = vi.spyOn(Packer.prototype, 'plan');
  await publishInto(mirror);
  const planned = plans.mock.calls.reduce((sum, [stream]) => sum + stream.length, 0);
  expect(planned).toBe(streamOf(net.blocks.slice(50)).length);
  await expectWhole(mirror);
});

test('a mirror that has lost the state of its hints keeps its chunks, and gets right hints after them', async () => {
  const mirror = scratch();
  await publishInto(mirror);
  const lacking = copyOf(net.split.folder);
  const folder = new MirrorFolder(lacking, false);
  const kept = manifestOf(lacking).chunks.slice(0, 4);
  await folder.writeManifest({ ...manifestOf(lacking), chunks: kept });
  await publishInto(lacking);
  expect(manifestOf(lacking).chunks.slice(0, 4)).toEqual(kept);
  expect(manifestOf(lacking).hintState.state).toBe(manifestOf(mirror).hintState.state);
  await expectWhole(lacking);
});

test.each(['plain', 'split'])('a live mirror of %s chunks is read, and `publish` goes on from it', async (form) => {
  const mirror = copyOf(net.live[form]);
  expect(formsIn(mirror)).toEqual([form, form]);
  const store = await clientFor(net.node);
  expect(await store.sync(mirror)).toMatchObject({ tip: net.early.tip, sources: [{ state: 'serving' }] });
  await publishInto(mirror);
  expect([manifestOf(mirror).live, existsSync(join(mirror, 'tip.json'))]).toEqual([false, false]);
  await expectWhole(mirror);
  expect(await store.sync(mirror)).toMatchObject({ tip: net.tip });
});
