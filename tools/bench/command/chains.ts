// Finds or forges the chains to measure, and publishes each as a mirror with the `perdix` command.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { decompress } from 'fzstd';
import type { Chain, MainnetRun, MirrorSizes } from '../page/plan';
import { PerdixError } from '../../../workers/base';
import type { MirrorSummary } from '../../../cli/publish/publish';
import { runProgram } from './program';

/** About 400 blocks an epoch, and enough epochs to catch up 36. Forging costs a VRF for each pool and slot. */
const FORGED = ['--epochs', '40', '--pools', '3', '--k', '40', '--f', '0.5', '--txs-per-block', '2'];

export interface Places {
  command: string;
  /** The public test data, which may be absent. */
  data: string;
  cache: string;
  scratch: string;
}

export class Chains {
  /** Folders, by the paths that they are to be served at. */
  readonly mirrors = new Map<string, string>();
  /** The nodes' folders that they were published from, by the same paths. */
  readonly nodes = new Map<string, string>();
  readonly #places: Places;
  #forged: Chain | undefined;

  constructor(places: Places) {
    this.#places = places;
  }

  /** The user's own, or else preview, or else a forged one. */
  main(own?: string): Chain {
    const preview = join(this.#places.data, 'chains/preview');
    if (own === undefined && !existsSync(preview)) return this.forged();
    const node = own ?? preview;
    return { name: basename(node), kind: node === preview ? 'preview' : 'own', ...this.#publish('chain', node) };
  }

  /** Forging is slow and always gives the same bytes, so its folder is kept in the cache. */
  forged(): Chain {
    if (this.#forged) return this.#forged;
    const recipe = createHash('sha256').update(FORGED.join(' ')).digest('hex').slice(0, 12);
    const node = join(this.#places.cache, `bench-chain-${recipe}`);
    if (!existsSync(node)) {
      console.error(`Forging a chain in ${node}`);
      const unfinished = `${node}.unfinished`;
      rmSync(unfinished, { recursive: true, force: true });
      this.#perdix(['devnet', '--out', unfinished, ...FORGED]);
      renameSync(unfinished, node);
    }
    return (this.#forged = { name: 'a forged chain', kind: 'forged', ...this.#publish('forged', node) });
  }

  /** Each is published as a mirror of its own. */
  mainnetRuns(): MainnetRun[] {
    const { data } = this.#places;
    const list = join(data, 'runs.csv');
    if (!existsSync(list)) return [];
    const [columns = [], ...lines] = readFileSync(list, 'utf8')
      .split(/\r?\n/)
      .map((line) => line.split(','));
    return lines.flatMap((line) => {
      const field = (column: string) => line[columns.indexOf(column)] ?? '';
      const [, era] = /^mainnet\/(\w+)\.blocks\.zst$/.exec(field('path')) ?? [];
      if (era === undefined) return [];
      const { path } = this.#publishRuns(era, [join(data, field('path'))]);
      return [{ era: era.charAt(0).toUpperCase() + era.slice(1), path, nonce: field('first_epoch_nonce') }];
    });
  }

  /** Of one mirror of the two latest runs, as `publish` writes it by default. Every file in its folder counts. */
  mirrorSizes(): MirrorSizes | undefined {
    const runs = ['babbage', 'conway'].map((era) => join(this.#places.data, `mainnet/${era}.blocks.zst`));
    if (!runs.every((run) => existsSync(run))) return undefined;
    const { path, rawSize } = this.#publishRuns('recent', runs);
    const mirror = this.mirrors.get(path) as string;
    const files: MirrorSizes['files'] = {};
    for (const name of readdirSync(mirror, { recursive: true, encoding: 'utf8' })) {
      const stats = statSync(join(mirror, name));
      if (stats.isFile()) files[dirname(name)] = (files[dirname(name)] ?? 0) + stats.size;
    }
    return { raw: rawSize, files };
  }

  /** Each run stands for one of a mainnet node's files. */
  #publishRuns(name: string, runs: string[]) {
    const { data, scratch } = this.#places;
    const node = join(scratch, `${name}-blocks`);
    mkdirSync(join(node, 'immutable'), { recursive: true });
    for (const [number, run] of runs.entries()) {
      writeFileSync(join(node, `immutable/${String(number).padStart(5, '0')}.chunk`), decompress(readFileSync(run)));
    }
    const published = this.#publish(name, node, ['--config', join(data, 'chains/mainnet-epoch0/config.json')]);
    rmSync(node, { recursive: true });
    return published;
  }

  #publish(name: string, node: string, options: string[] = []) {
    const [path, folder] = [`mirrors/${name}/`, join(this.#places.scratch, name)];
    const { blocks, rawSize }: MirrorSummary = this.#perdix(['publish', node, '--out', folder, ...options]);
    if (blocks === 0) throw new PerdixError('input', `${node} holds no block.`);
    this.mirrors.set(path, folder);
    this.nodes.set(path, node);
    return { path, blocks, rawSize };
  }

  #perdix(args: string[]) {
    return runProgram(this.#places.command, [...args, '--json']);
  }
}
