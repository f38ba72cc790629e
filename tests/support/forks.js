// Forges, in this process, an honest chain and rivals of it, each as a mirror.
//
//   const net = await forgeChains();
//   await store.sync([net.sparse.folder, net.honest.folder]);   // with --config net.config
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LiveMirror } from '../../cli/publish/live-mirror.ts';
import { MirrorFolder } from '../../cli/publish/mirror-folder.ts';
import { Packer } from '../../cli/publish/packer.ts';
import { rawEnd } from '../../workers/sources/mirror/manifest.ts';
import { withDevtools } from '../../workers/platform/node/devtools';
import { scratch } from './scratch.js';

/** From CIP-19. The network's own traffic never touches it. */
export const PAYEE = {
  address:
    'addr_test1qz2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzer3n0d3vllmyqwsx5wktcd8cc3sq835lu7drv2xwl2wywfgs68faae',
  stakeAddress: 'stake_test1uqehkck0lajq8gr28t9uxnuvgcqrc6070x3k9r8048z8y5gssrtvn',
};

/** An epoch has 200 slots and about 100 blocks, and density is compared over 60 slots. */
export const SMALL_PLAN = {
  securityParam: 10,
  activeSlotCoefficient: { numerator: 1, denominator: 2 },
  txsPerBlock: 1,
};

/** Chains that branch from one another. A chain is `{ name, blocks, tip }`, and is never changed. */
class Forge {
  #engine;
  #chains = 0;

  /** `network` has the texts of the configuration and genesis files, and `config` is a path for --config. */
  static async begin(engine, plan) {
    const forge = new Forge();
    const { config, genesis } = await engine.call('forgeBegin', { ...SMALL_PLAN, epochs: 0, ...plan });
    forge.#engine = engine;
    forge.network = { config, genesis };
    forge.node = scratch();
    forge.config = join(forge.node, 'config.json');
    writeFileSync(forge.config, config);
    for (const [era, text] of Object.entries(genesis)) writeFileSync(join(forge.node, `${era}-genesis.json`), text);
    forge.origin = await forge.#keep([]);
    return forge;
  }

  /**
   * `parent` and `count` more blocks. Two calls with the same options give the same blocks.
   *
   * - `skip`: so many slots stay empty first.
   * - `gap`: so many stay empty before each block.
   * - `pools`: only these make blocks, from here on.
   * - `pay`: the first block pays so many lovelace to `PAYEE`, or `to`. The chain's `payment` has its id, payer and bytes.
   * - `submit`: the first block has these transactions.
   * - `spoil`: the first block is invalid, by MissingVKeyWitnessesUTXOW.
   */
  async grow(parent, count, { skip = 0, gap = 0, pools, pay, to = PAYEE.address, submit = [], spoil } = {}) {
    const engine = this.#engine;
    let { nextSlot } = await engine.call('forgeRestore', { name: parent.name });
    const taken = ({ result, bytes }) => {
      if ('rule' in result) throw new Error(`${result.rule}: ${result.reason}`);
      return { ...result, bytes };
    };
    if (pools) await engine.call('forgeLimit', { pools });
    if (spoil) await engine.call('forgeSpoil', {});
    for (const tx of submit) taken(await engine.exchange('forgeSubmit', {}, tx));
    const payment = pay && taken(await engine.exchange('forgePay', { address: to, lovelace: String(pay) }));

    const blocks = [...parent.blocks];
    for (nextSlot += skip; blocks.length < parent.blocks.length + count;) {
      await engine.call('forgeSkip', { toSlot: nextSlot + gap });
      const { result, bytes } = await engine.exchange('forgeBlocks', { beforeSlot: 2 ** 32, mostBlocks: 1 });
      blocks.push({ ...result.tip, bytes });
      nextSlot = result.nextSlot;
    }
    return { ...(await this.#keep(blocks)), payment: payment ?? parent.payment };
  }

  /** A fork of `rival`: it leaves it at `parent`, and passes over the slot of its next block. */
  fork(parent, rival, count, options) {
    const skip = rival.blocks[parent.blocks.length].slot - (parent.tip?.slot ?? -1);
    return this.grow(parent, count, { skip, ...options });
  }

  /** An open live mirror, with settled chunks of about 50 blocks. `show` moves it to any chain, in one step. */
  async liveMirror(options) {
    const defaults = { folder: scratch(), engine: this.#engine, network: this.network, temporary: true, chunkBytes: 1 };
    const settings = { ...defaults, ...options };
    const mirror = await LiveMirror.open(settings);
    let shown = [];
    async function show({ blocks }) {
      const common = shown.filter(({ hash }, index) => hash === blocks[index]?.hash);
      await mirror.rollBack(common.at(-1) ?? null);
      await mirror.rollForward(streamOf(blocks.slice(common.length)));
      await mirror.publish();
      shown = blocks;
    }
    return { folder: settings.folder, mirror, show };
  }

  /** The chain, with the `folder` of a static mirror of it: one chunk for every `chunkBlocks` blocks. */
  async mirror(chain, chunkBlocks = 25, options) {
    return { ...chain, folder: await mirrorOf(this.#engine, this.network, chain.blocks, chunkBlocks, options) };
  }

  async #keep(blocks) {
    const name = String(this.#chains++);
    await this.#engine.call('forgeKeep', { name });
    const last = blocks.at(-1);
    return { name, blocks, tip: last ? { slot: last.slot, height: last.height, hash: last.hash } : null };
  }
}

export const streamOf = (blocks) => Buffer.concat(blocks.map(({ bytes }) => bytes));

/** The folder of a static mirror of these blocks, with one chunk for every `chunkBlocks` of them: plain, or `split`. */
export async function mirrorOf(engine, network, blocks, chunkBlocks, { split = false } = {}) {
  const folder = new MirrorFolder(scratch(), false);
  const packer = await Packer.for(engine, folder, network);
  const manifest = await packer.addNetwork();
  let plan = { hintState: '' };
  for (let first = 0; first < blocks.length; first += chunkBlocks) {
    const stream = streamOf(blocks.slice(first, first + chunkBlocks));
    if (split) plan = await packer.plan(stream, plan.hintState);
    const packed = await (split ? packer.split(plan.chunks[0], 1) : packer.pack(stream, 1));
    manifest.chunks.push(await packer.addChunk(packed, rawEnd(manifest.chunks)));
  }
  await folder.writeManifest(manifest);
  return folder.path;
}

/** A node's folder with this chain, in files of `fileBlocks` blocks. */
export function nodeFolder({ blocks }, fileBlocks) {
  const folder = scratch();
  mkdirSync(join(folder, 'immutable'));
  for (let file = 0; fileBlocks * file < blocks.length; file++) {
    const name = `${String(file).padStart(5, '0')}.chunk`;
    writeFileSync(join(folder, 'immutable', name), streamOf(blocks.slice(fileBlocks * file).slice(0, fileBlocks)));
  }
  return folder;
}

/** Lends out a `Forge`. `plan` is as for `forgeBegin`, over `SMALL_PLAN`. */
export const withForge = (use, plan) => withDevtools(async (engine) => use(await Forge.begin(engine, plan)), 2);

/**
 * The usual rivals, as static mirrors. Each is `{ folder, tip, blocks }`, and `honest` has 130 blocks, in two epochs.
 *
 * | chain     | leaves `honest` | has                                                         | against `honest` |
 * |-----------|-----------------|-------------------------------------------------------------|------------------|
 * | `frozen`  |                 | its first 60 blocks                                         | loses            |
 * | `shorter` | 6 blocks back   | 3 blocks, the first with `shorter.payment` to `PAYEE`       | loses            |
 * | `longer`  | 6 blocks back   | 8 blocks                                                    | wins             |
 * | `sparse`  | 70 blocks back  | 80 blocks, a third as dense                                 | loses            |
 * | `invalid` | 6 blocks back   | 12 blocks, of which the third, at `invalid.slot`, is invalid | loses            |
 */
export function forgeChains(plan) {
  return withForge(async (forge) => {
    const frozen = await forge.grow(forge.origin, 60);
    const recent = await forge.grow(frozen, 64);
    const honest = await forge.grow(recent, 6);
    const invalid = await forge.grow(await forge.fork(recent, honest, 2), 10, { spoil: true });
    const chains = {
      honest,
      frozen,
      shorter: await forge.fork(recent, honest, 3, { pay: 42_000_000 }),
      longer: await forge.fork(recent, honest, 8, { gap: 1 }),
      sparse: await forge.fork(frozen, honest, 80, { gap: 4 }),
      invalid: { ...invalid, slot: invalid.blocks.at(-10).slot },
    };
    for (const [name, chain] of Object.entries(chains)) chains[name] = await forge.mirror(chain);
    return { node: forge.node, config: forge.config, network: forge.network, ...chains };
  }, plan);
}
