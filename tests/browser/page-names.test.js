// Pools and DReps by name, in the demo. The tests follow one another in one browser.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDemo } from '../support/demo.js';
import { SOON, Visitor } from '../web/visitor.js';

let demo, visitor, page;

beforeAll(async () => {
  [demo, visitor] = await Promise.all([startDemo(), Visitor.arrive()]);
  page = visitor.page;
  await visitor.openDemo(demo.url);
});

afterAll(() => Promise.all([visitor?.leave(), demo?.stop()]));

const listed = (card) => visitor.card(card).locator('.rows').getByRole('listitem');
const accessible = async () => expect(await visitor.violations()).toEqual([]);

async function signAndSend() {
  await visitor.type('Spending password', demo.password);
  await visitor.press('Sign and send');
  await visitor.sees('Confirmed');
  await visitor.press('Done');
}

test('a pool is found by its ticker and delegated to, and the history says so', async () => {
  await visitor.turnTo('Stake');
  await expect.poll(() => visitor.fact('Stake pool'), SOON).toMatch(/^COVEY Covey Pool\s+pool1/);
  await visitor.card('Stake pools').getByText('as a mean of the last').waitFor();
  await accessible();
  await visitor.type('Find a pool', ' hedge ');
  await expect
    .poll(() => listed('Stake pools').allInnerTexts())
    .toEqual([expect.stringMatching(/Hedgerow.*Return\s+[\d.]+%/s)]);
  const id = await listed('Stake pools').getAttribute('aria-label');
  await listed('Stake pools').getByRole('button', { name: 'Delegate' }).click();
  await page.getByRole('dialog').getByText('Hedgerow Staking').waitFor();
  await signAndSend();
  await expect.poll(() => visitor.fact('Stake pool'), SOON).toContain('HEDGE');
  expect(await visitor.card('Your stake').getByTitle(id).count()).toBe(1);

  await visitor.choose('DReps');
  await visitor.type('Find a DRep', 'beekeeper');
  await expect.poll(() => listed('DReps').allInnerTexts()).toEqual([expect.stringContaining('Bob the Beekeeper')]);
  await visitor.type('Find a DRep', '');
  await accessible();

  await visitor.turnTo('History');
  await page
    .getByRole('main')
    .getByLabel(/^Search/)
    .fill('hedgerow staking');
  await expect.poll(async () => (await visitor.history()).length, SOON).toBe(1);
  await visitor.sees('Stake delegated to “HEDGE”');
});

const search = async (text) => {
  await page.getByRole('searchbox').first().fill(text);
  await page.keyboard.press('Enter');
};

test('a link with a ticker offers both pools that have it, and marks the imitation', async () => {
  await search('web+cardano://stake?FIELD');
  await expect
    .poll(() => listed('Stake pools').allInnerTexts(), SOON)
    .toEqual([
      expect.stringMatching(/^FIELD Stubble Field\s+Shared ticker/),
      expect.stringMatching(/\(official\)\s+Look-alike letters/),
    ]);
  await accessible();
  await page.getByRole('link', { name: /official/ }).click();
  await visitor.card('Past returns').getByRole('row').nth(3).waitFor();
  await accessible();
  await visitor.press('Delegate');
  await page.getByRole('dialog').getByText('That is how one pool imitates another').waitFor();
  await accessible();
  await page.keyboard.press('Escape');
});

test('a DRep is found by name and delegated to, and so is a standing vote by its link', async () => {
  await search('bob');
  await visitor.follow('Bob the Beekeeper');
  await visitor.sees('Keep fees low');
  await accessible();
  await visitor.press('Delegate');
  await signAndSend();
  await visitor.sees('Delegates to it');
  await search('web+cardano://drep/always_abstain');
  await visitor.reaches('Abstain');
  await visitor.sees('Does not delegate to it');
  await accessible();
});

test('the names are there with no source, and no other host was asked', async () => {
  await demo.stop();
  await page.reload();
  await search('barley');
  await visitor.sees('Barley & Rye');
  expect([visitor.faults, [...visitor.origins]]).toEqual([[], [new URL(demo.url).origin]]);
});
