// The page at a moving tip: forks, several sources, pauses and other tabs. The tests of a group run in order.
import { once } from 'node:events';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { serve, start } from '../support/command.js';
import { PAYEE, withForge } from '../support/forks.js';
import { hostMirror, withDamagedChunks } from '../support/hosts.js';
import { slowTest } from '../support/slow.js';
import { SOON, Visitor } from '../web/visitor.js';

/** So that nothing spends the input of a payment that was rolled back. */
const NO_TRAFFIC = { txsPerBlock: 0 };

let visitor, page;

beforeAll(async () => {
  visitor = await Visitor.arrive();
  page = visitor.page;
});

afterAll(async () => {
  await visitor?.leave();
  expect(visitor.faults).toEqual([]);
});

describe('on rival chains', () => {
  let app;

  beforeAll(async () => (app = await serve()));
  afterAll(() => app?.stop());

  async function hosted(folder) {
    const host = await hostMirror(folder);
    onTestFinished(() => host.stop());
    return { ...host, row: visitor.row(new URL(host.url).host) };
  }

  const says = (locator, text) => expect.poll(() => locator.innerText(), SOON).toMatch(text);

  test('sets a bad source aside, follows the tip through a fork, and pauses in every tab', () =>
    withForge(async (forge) => {
      const early = await forge.grow(forge.origin, 20, { pay: 5_000_000 });
      const trunk = await forge.grow(early, 20);
      const paid = await forge.grow(trunk, 3, { pay: 42_000_000 });
      const winner = await forge.fork(trunk, paid, 5);
      const later = await forge.grow(winner, 11, { submit: [paid.payment.bytes] });
      const live = await forge.liveMirror();
      await live.show(trunk);
      const [honest, invalid, frozen] = await Promise.all([
        hosted(live.folder),
        hosted((await forge.mirror(await forge.grow(trunk, 9, { spoil: true }))).folder),
        hosted((await forge.mirror(early)).folder),
      ]);

      await page.goto(app.url);
      await visitor.fillInPrivate(forge.node, { source: [invalid.url, honest.url, frozen.url] });
      expect(await visitor.fact('Download')).toMatch(/^[\d.]+ kB$/);
      expect(await visitor.fact('Disk')).toMatch(/^[\d.]+ kB$/);
      expect(await visitor.fact('Time')).toBe('Under a minute');
      await visitor.startChecking();
      await says(invalid.row, /Set aside[^]*MissingVKeyWitnesses/);

      await live.show(paid);
      await visitor.hasTip(paid.tip);
      await visitor.reaches('The chain is checked');
      await says(honest.row, /Serving/);
      await says(frozen.row, /Behind/);
      await visitor.sees('1 source set aside');
      await visitor.sees(/The newest block is \d+ days old/);
      expect(await visitor.fact('Immutable tip')).toBe(`Block ${paid.tip.height - 10}, 10 behind the tip`);
      expect(await visitor.fact('Core tip')).toMatch(/^Block \d+, \d+ behind the tip$/);

      const other = await visitor.openTab();
      await other.lookUp(paid.payment.id);
      expect(await other.fact('Confirmations')).toBe('3');
      expect(await other.fact('Behind the immutable tip')).toBe('Not yet: 8 more blocks');
      await visitor.lookUp(PAYEE.stakeAddress);
      expect(await visitor.figure('Balance')).toBe('47000000');
      await says(visitor.card('History'), /\+42\.0[^]*3 confirmations[^]*\+5\.0[^]*immutable/);

      // A history that is being read holds still for new transactions, but not for a rollback.
      await visitor.card('History').getByRole('link').first().hover();
      await live.show(winner);
      await says(page.getByRole('list', { name: 'Rolled back' }), /Received\s+Rolled back\s+\+42\.0/);
      await expect.poll(() => visitor.figure('Balance'), SOON).toBe('5000000');
      expect((await visitor.history()).map(({ id }) => id)).toEqual([early.payment.id]);
      await visitor.sees(`A better chain replaced 3 blocks after slot ${trunk.tip.slot}`);
      await other.sees('This transaction was rolled back');
      await page.getByRole('link', { name: 'Rolled back' }).click();
      await visitor.sees('This transaction was rolled back');
      await visitor.press('Dismiss');

      await other.follow('Chain');
      await other.press('Pause');
      await visitor.follow('Chain');
      await visitor.reaches('Paused');
      await live.show(later);
      await page.reload();
      await visitor.reaches('Paused');
      await visitor.hasTip(winner.tip);
      expect(await visitor.fact('Last rollback')).toBe(`3 blocks, to slot ${trunk.tip.slot}`);

      await visitor.follow('Settings');
      await visitor.press('Remove source 1');
      await visitor.press('Save and sync');
      await other.hasTip(later.tip);
      await other.reaches('The chain is checked');
      expect(await other.card('Sources').getByRole('listitem').count()).toBe(2);

      // The other tab has run the engine since the reload.
      await other.page.close();
      await visitor.lookUp(paid.payment.id);
      expect(await visitor.fact('Confirmations')).toBe('11');
      expect(await visitor.fact('Behind the immutable tip')).toBe('Yes');
      await live.show(await forge.grow(later, 1));
      await expect.poll(() => visitor.fact('Confirmations'), SOON).toBe('12');
    }, NO_TRAFFIC));

  slowTest('warns of a sparse chain until an added source brings the dense one', () =>
    withForge(
      async (forge) => {
        const trunk = await forge.grow(forge.origin, 5);
        const dense = await forge.mirror(await forge.grow(trunk, 40));
        const sparse = await forge.mirror(await forge.fork(trunk, dense, 20, { gap: 6 }));
        const [first, damaged, second] = await Promise.all(
          [sparse.folder, withDamagedChunks(dense.folder), dense.folder].map(hosted),
        );

        await page.goto(`${app.url}#/setup`);
        await visitor.setUpPrivate(forge.node, { source: [first.url, damaged.url] });
        await visitor.sees('This chain has too few blocks');
        await says(damaged.row, /Set aside[^]*damaged/);
        await visitor.hasTip(sparse.tip);

        await visitor.follow('Change the sources');
        await visitor.addSource(second.url);
        await visitor.press('Save and sync');
        await visitor.hasTip(dense.tip);
        await says(first.row, /On a losing fork/);
        await visitor.reaches('The chain is checked');
        expect(await page.getByText('too few blocks').count()).toBe(0);
      },
      { seed: 'sparse' },
    ),
  );
});

slowTest('a live private network’s own page shows a payment as it is forged', async () => {
  const child = start(['devnet', '--live', '--port', 0, '--epochs', 1, '--k', 4, '--f', 1, '--pools', 1, '--json']);
  const closed = once(child, 'close');
  onTestFinished(() => child.kill() && closed);
  const [line] = await once(createInterface(child.stdout), 'line');
  const { url, config } = JSON.parse(line);

  await page.goto(url);
  await visitor.setUpPrivate(dirname(config), { source: url });
  await visitor.reaches('The chain is checked');
  expect(await page.getByText('The newest block is').count()).toBe(0);
  await visitor.lookUp(PAYEE.stakeAddress);
  expect(await visitor.figure('Balance')).toBe('0');
  const paid = await fetch(`${url}devnet/pay?address=${PAYEE.address}&lovelace=7000000`, { method: 'POST' });
  const { id } = await paid.json();
  await expect.poll(() => visitor.figure('Balance'), SOON).toBe('7000000');
  expect(await visitor.history()).toEqual([{ id, direction: 'Received', lovelace: '7000000' }]);
});
