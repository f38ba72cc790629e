// The head start's benchmark from end to end, in Chromium, at a hundredth of its size. Its trial fails unless the wallet
// has the forger's balance, the payment is valid, and the snapshot is proven with the digest of a sync from genesis.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { measureInChromium } from '../../tools/bench/command/browser.ts';
import { readOptions } from '../../tools/bench/command/options.ts';
import { serveBenchmark } from '../../tools/bench/command/server.ts';
import { prepareSite } from '../../tools/bench/command/site.ts';
import { standings } from '../../tools/bench/page/report/targets.ts';
import { figureAt } from '../../tools/bench/page/results.ts';
import { buildEngine } from '../../tools/scripts/engine.mjs';
import { bundle, command } from '../../tools/scripts/product.mjs';
import { root } from '../../tools/scripts/shell.mjs';
import { scratch } from '../support/scratch.js';

test("the head start's suite pays from a node's snapshot, and sees it proven", async () => {
  await bundle('bench-page');
  const buildForger = () => join(buildEngine('wasm', ['bulk']), 'bulk.cjs');
  const options = readOptions(['--only', 'head-start', '--percent', '1'], root);
  const site = await prepareSite(options, { root, command, buildForger, cache: scratch(), commit: '' }, scratch());

  const { snapshot, outputs, afterTail } = site.plan.bulk.headStart;
  // Besides the promised ones, each of the ten pools has an owner with an output. Then come the faucet, and the wallet
  // with its 40 outputs and the one that it paid.
  expect(snapshot).toMatchObject({ utxos: 120_000 + 10 + 1 + 41, accounts: 15_000 + 10 + 1 });
  expect(outputs.withTokens / snapshot.utxos).toBeCloseTo(1 / 3, 2);
  expect(outputs.withDatums / snapshot.utxos).toBeCloseTo(1 / 10, 2);
  // Caches hold these bytes, so the chain changes only with its seed.
  expect(afterTail.hash).toBe('5692dfd376a27b6f94a9953ef7973c7048f5ee82a44086f4ce9bda47bcfb8173');

  const server = await serveBenchmark(site, 0);
  onTestFinished(server.close);
  const results = await measureInChromium(server.url, scratch());
  expect(results.failures).toEqual([]);
  const seconds = (step) => figureAt(results, `headStart/${step}/seconds`).median;
  expect(seconds('imported')).toBeLessThan(seconds('paid'));
  expect(seconds('imported')).toBeLessThan(seconds('proven'));
  expect(standings(results)).toContainEqual(
    expect.objectContaining({ goal: 'under 120 s', verdict: 'does not apply' }),
  );
});
