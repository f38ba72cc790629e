// Gets ready all that the chosen suites will ask the server for.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { SHORT_SUITES, type BulkChains, type Chain } from '../page/plan';
import { writeImmutables } from './aggregator';
import { bulkChain, sampleRuns, shapeOf, walletAccount, type BulkName, type BulkPlaces } from './bulk';
import { Chains } from './chains';
import { headStartSnapshot } from './head-start';
import type { Options } from './options';
import { realScriptFiles } from './real-scripts';
import type { Site } from './server';
import { Tail } from './tail';

export interface SitePlaces extends BulkPlaces {
  root: string;
  commit: string;
}

const BULK: Chain = { name: 'the bulk chains', kind: 'bulk', path: '', blocks: 0, rawSize: 0 };

function mainnetShape(data: string, forger: string) {
  const folder = join(data, 'mainnet');
  if (!existsSync(folder)) return undefined;
  const runs = readdirSync(folder).filter((name) => name.endsWith('.blocks.zst'));
  return shapeOf(
    runs.map((name) => [join(folder, name)]),
    forger,
  );
}

export async function prepareSite(options: Options, places: SitePlaces, scratch: string): Promise<Site> {
  const { suites, runs, scale, from } = options;
  const { root, cache, command, commit } = places;
  const data = join(root, '../shared/data');
  console.error('Publishing the chains');
  const chains = new Chains({ command, cache, scratch, data });
  const tails = new Map<string, Tail>();
  const bulk: BulkChains = { scale };

  function serve<Name extends BulkName>(name: Name, more?: object) {
    const [chain, path] = [bulkChain(name, scale, places, more), `mirrors/${name}/`];
    chains.mirrors.set(path, chain.mirror);
    return { ...chain, served: { ...chain.facts, path } };
  }
  async function serveWithTail<Name extends BulkName>(name: Name, more?: object) {
    const chain = serve(name, more);
    tails.set(chain.served.path, await Tail.after(chain.mirror, join(chain.folder, 'tail')));
    return chain;
  }
  async function serveHeadStart() {
    const chain = await serveWithTail('headStart', await walletAccount());
    const { facts, ...ancillary } = await headStartSnapshot(chain, command);
    bulk.headStart = { ...chain.served, ...facts };
    return ancillary;
  }
  const ancillary = suites.includes('head-start') ? await serveHeadStart() : undefined;
  if (suites.includes('wallet')) bulk.wallet = (await serveWithTail('wallet', await walletAccount())).served;
  if (suites.includes('busy-wallet')) {
    const { served, mirror, folder } = await serveWithTail('busyWallet', await walletAccount());
    tails.get(served.path)!.takeRivals(await Tail.after(mirror, join(folder, 'rivals')));
    bulk.busyWallet = { ...served, config: readFileSync(join(folder, 'config.json'), 'utf8') };
  }
  if (suites.includes('report')) bulk.report = (await serveWithTail('report')).served;
  if (suites.includes('large')) bulk.large = serve('large').served;
  if (suites.includes('long')) bulk.long = serve('long').served;
  if (suites.includes('lifelike')) bulk.lifelike = serve('lifelike').served;
  if (suites.includes('shape')) {
    const forger = places.buildForger();
    const sampled = async (name: BulkName) => shapeOf(await sampleRuns(serve(name).mirror, scratch), forger);
    bulk.shapes = {
      long: await sampled('long'),
      lifelike: await sampled('lifelike'),
      mainnet: mainnetShape(data, forger),
    };
  }

  const relayRun = join(data, 'mainnet/conway.blocks.zst');
  const realScripts = suites.includes('real-scripts') ? await realScriptFiles(data) : undefined;
  const plan = {
    runs,
    suites,
    chain: SHORT_SUITES.some((suite) => suites.includes(suite)) ? chains.main(from) : BULK,
    longChain: suites.includes('incremental') ? chains.forged() : undefined,
    mainnetRuns: suites.includes('mainnet') ? chains.mainnetRuns() : [],
    mirrorSizes: suites.includes('mainnet') ? chains.mirrorSizes() : undefined,
    hasRelayRun: existsSync(relayRun),
    scriptTxFiles: [...(realScripts?.keys() ?? [])].filter((name) => name.endsWith('.cbor')),
    bulk,
    processor: cpus()[0]?.model.trim() ?? 'An unknown processor',
    commit,
  };
  const node = suites.includes('sync') ? chains.nodes.get(plan.chain.path) : undefined;
  const immutables = node === undefined ? undefined : await writeImmutables(node, join(scratch, 'mithril'));
  return {
    page: join(root, 'dist/bench-page'),
    plan,
    mirrors: chains.mirrors,
    tails,
    relayRun,
    realScripts,
    ancillary,
    immutables,
  };
}
