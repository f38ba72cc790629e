// The demo wallet becomes a DRep and votes. The tests follow one another in one browser.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDemo } from '../support/demo.js';
import { faultsOn } from '../web/audit.js';
import { SOON, Visitor } from '../web/visitor.js';

let demo, visitor, page;

beforeAll(async () => {
  [demo, visitor] = await Promise.all([startDemo(), Visitor.arrive()]);
  page = visitor.page;
  await visitor.openDemo(demo.url);
});

afterAll(() => Promise.all([visitor?.leave(), demo?.stop()]));

const HEDGEROW = 'Plant ten miles of hedgerow';
const audit = async (name) => expect(await faultsOn(visitor, `governance-${name}`)).toEqual([]);
const card = () => page.locator('section').filter({ has: page.getByRole('heading', { name: HEDGEROW }) });
const tally = () => card().getByRole('group', { name: 'DReps' }).innerText();

async function signAndSend() {
  await visitor.type('Spending password', demo.password);
  await visitor.press('Sign and send');
  await visitor.sees('Confirmed');
  await visitor.press('Done');
}

test('shows the open actions, their tallies, and how the wallet’s DRep voted', async () => {
  await visitor.turnTo('Vote');
  await expect
    .poll(() => card().innerText(), SOON)
    .toMatch(/Pay 250,000 ada from the treasury.*Your DRep\s+Voted yes/s);
  expect(await tally()).toMatch(/needs 67%.*Yes\s+9\.1B ada\s+No\s+4\.9B ada.*Abstain\s+0 ada/s);
  await card().getByText('Read the proposal').click();
  await visitor.sees('Partridges nest in hedges');
  await audit('actions');
});

test('registers as a DRep and votes, and the tally and the history show it', async () => {
  await visitor.press('Register as a DRep');
  await page.getByText('Public profile (optional)').click();
  await visitor.type('Document’s address', 'https://example.invalid/me.json');
  await visitor.press('Review');
  await visitor.sees('must be 64 hexadecimal digits');
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'me.json', mimeType: 'text/plain', buffer: Buffer.from('abc') });
  // The Blake2b-256 of "abc", as `b2sum -l 256` gives it.
  await expect
    .poll(() => page.getByRole('textbox', { name: 'Document’s hash' }).inputValue())
    .toMatch(/^bddd813c634239723171ef3fee98579b/);
  await audit('register');
  await visitor.press('Review');
  await signAndSend();

  await card().getByRole('button', { name: 'Vote', exact: true }).click();
  await visitor.press('Review');
  await visitor.sees('Choose yes, no or abstain.');
  await visitor.choose('Abstain');
  await audit('ballot');
  await visitor.press('Review');
  await visitor.sees('Your vote is public');
  await audit('review');
  await signAndSend();
  await expect.poll(tally, SOON).toMatch(/Abstain\s+\d\d(\.\d)?K ada/);
  expect(await card().innerText()).toMatch(/You\s+Abstained/);
  await audit('voted');

  await visitor.turnTo('History');
  await expect.poll(async () => (await visitor.history())[0].direction, SOON).toBe('Vote');
  await visitor.sees('Registered as a DRep');
  await page.getByText(`Abstained on “${HEDGEROW}”`).click();
  await visitor.card('Votes').getByText(HEDGEROW).waitFor();
  await audit('transaction');
  expect([visitor.faults, [...visitor.origins]]).toEqual([[], [new URL(demo.url).origin]]);
});
