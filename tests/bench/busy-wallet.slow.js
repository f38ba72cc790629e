// The busy wallet's benchmark from end to end, in Chromium, at a fiftieth of its size. Its trial fails unless the wallet has
// the forger's counts at its first launch, from its saved copy at the second, and after forks.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { measureInChromium } from '../../tools/bench/command/browser.ts';
import { readOptions } from '../../tools/bench/command/options.ts';
import { serveBenchmark } from '../../tools/bench/command/server.ts';
import { prepareSite } from '../../tools/bench/command/site.ts';
import { standings } from '../../tools/bench/page/report/targets.ts';
import { buildEngine } from '../../tools/scripts/engine.mjs';
import { bundle, command } from '../../tools/scripts/product.mjs';
import { root } from '../../tools/scripts/shell.mjs';
import { scratch } from '../support/scratch.js';

test("the busy wallet's suite has a figure for each of its targets, in both keeping modes", async () => {
  await bundle('bench-page');
  const buildForger = () => join(buildEngine('wasm', ['bulk']), 'bulk.cjs');
  const options = readOptions(['--only', 'busy-wallet', '--percent', '2', '--runs', '1'], root);
  const site = await prepareSite(options, { root, command, buildForger, cache: scratch(), commit: '' }, scratch());
  expect(site.plan.bulk.busyWallet.end.wallet).toMatchObject({ transactions: 8000, utxos: 2000, usedAddresses: 2000 });

  const server = await serveBenchmark(site, 0);
  onTestFinished(server.close);
  const results = await measureInChromium(server.url, scratch());
  expect(results.failures).toEqual([]);
  expect(standings(results).filter(({ value }) => value > 0)).toHaveLength(6);
}, 600_000);
