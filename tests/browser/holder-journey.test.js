// One visit to the demo wallet: it pays a token to a handle, delegates by ticker, becomes a DRep, votes, and exports its history.
// The tests follow one another in one browser, and each screen is held to axe.
import { readFileSync } from 'node:fs';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDemo } from '../support/demo.js';
import { minter } from '../support/minting.js';
import { hexOf } from '../support/tokens.js';
import { faultsOn } from '../web/audit.js';
import { SOON, Visitor } from '../web/visitor.js';

const HEDGEROW = 'Plant ten miles of hedgerow';

const submitted = [];
let demo, visitor, page, dialog;

beforeAll(async () => {
  [demo, visitor] = await Promise.all([startDemo(), Visitor.arrive()]);
  ({ page } = visitor);
  dialog = page.getByRole('dialog');
  visitor.browser.on('request', (request) => request.method() === 'POST' && submitted.push(request.postDataBuffer()));
  await visitor.openDemo(demo.url);
});

afterAll(() => Promise.all([visitor?.leave(), demo?.stop()]));

const audit = async (name) => expect.soft(await faultsOn(visitor, name), name).toEqual([]);
const says = (place, text) => expect.poll(() => place.innerText(), SOON).toMatch(text);
const listed = (card) => visitor.card(card).locator('.rows').getByRole('listitem');
const addressOfAlice = () => CSL.Address.from_bytes(minter(demo, 'alice').key.address()).to_bech32();
const actionCard = () => page.locator('section').filter({ has: page.getByRole('heading', { name: HEDGEROW }) });
const drepTally = () => actionCard().getByRole('group', { name: 'DReps' });

async function signAndSend() {
  await visitor.type('Spending password', demo.password);
  await visitor.press('Sign and send');
  await dialog.getByText('Confirmed', { exact: true }).waitFor();
  await visitor.press('Done');
}

async function search(text) {
  await page.getByRole('searchbox').first().fill(text);
  await page.keyboard.press('Enter');
}

test('25.5 of a token is paid to a handle', async () => {
  const alice = addressOfAlice();
  await visitor.turnTo('Send');
  await visitor.type('Address', '$Alice');
  await visitor.press('Add a token');
  await visitor.type('Find a token', 'Honey');
  await dialog.getByRole('button', { name: 'Honey' }).click();
  await visitor.type('Quantity of HONEY', '25.5');
  await visitor.sees(alice);
  await audit('send-handle');
  await visitor.press('Review');
  await says(dialog, new RegExp(`To \\$alice.*${alice}.*25\\.5 HONEY\\s+25,500,000 smallest units`, 's'));
  await audit('send-handle-review');
  await signAndSend();
  const [paid] = JSON.parse(CSL.Transaction.from_bytes(submitted.at(-1)).body().to_json()).outputs;
  const multiasset = { [minter(demo, 'orchard').policy]: { [`0014df10${hexOf('Honey')}`]: '25500000' } };
  expect(paid).toMatchObject({ address: alice, amount: { multiasset } });
});

test('a pool is found by its ticker and delegated to, and the history says so', async () => {
  await visitor.turnTo('Stake');
  await expect.poll(() => visitor.fact('Stake pool'), SOON).toMatch(/^COVEY Covey Pool\s+pool1/);
  await visitor.card('Stake pools').getByText('as a mean of the last').waitFor();
  await audit('pools');
  await visitor.type('Find a pool', ' hedge ');
  await expect
    .poll(() => listed('Stake pools').allInnerTexts())
    .toEqual([expect.stringMatching(/Hedgerow.*Return\s+[\d.]+%/s)]);
  const id = await listed('Stake pools').getAttribute('aria-label');
  await listed('Stake pools').getByRole('button', { name: 'Delegate' }).click();
  await dialog.getByText('Hedgerow Staking').waitFor();
  await signAndSend();
  await expect.poll(() => visitor.fact('Stake pool'), SOON).toContain('HEDGE');
  expect(await visitor.card('Your stake').getByTitle(id).count()).toBe(1);

  await visitor.turnTo('History');
  await visitor.type('Search the history', 'hedgerow staking');
  await expect.poll(async () => (await visitor.history()).length, SOON).toBe(1);
  await visitor.sees('Stake delegated to “HEDGE”');
  await visitor.type('Search the history', '');
});

test('the open actions have their tallies, how the wallet’s DRep voted, and the way to other DReps', async () => {
  await visitor.turnTo('Vote');
  await says(actionCard(), /Pay 250,000 ada from the treasury.*Your DRep\s+Voted yes/s);
  expect(await drepTally().innerText()).toMatch(/needs 67%.*Yes\s+9\.1B ada\s+No\s+4\.9B ada.*Abstain\s+0 ada/s);
  await actionCard().getByText('Read the proposal').click();
  await visitor.sees('Partridges nest in hedges');
  await visitor.press('Choose another DRep');
  await visitor.type('Find a DRep', 'beekeeper');
  await expect.poll(() => listed('DReps').allInnerTexts()).toEqual([expect.stringContaining('Bob the Beekeeper')]);
  await visitor.type('Find a DRep', '');
  await audit('governance-actions');

  await visitor.follow('A transaction of epoch 7');
  await says(visitor.card('Proposals'), /Largest transaction, in bytes\s+20,000.*Plant ten miles of hedgerow/s);
  await audit('transaction-proposals');
  await page.goBack();
});

test('it registers as a DRep and votes, and the tally shows it', async () => {
  await visitor.press('Register as a DRep');
  const profile = page.getByText('Public profile (optional)');
  await profile.click();
  await visitor.type('Document’s URL', 'https://example.invalid/me.json');
  // A mistake unfolds its field again.
  await profile.click();
  await visitor.press('Review');
  await visitor.sees('must be 64 hexadecimal digits');
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'me.json', mimeType: 'text/plain', buffer: Buffer.from('abc') });
  // The Blake2b-256 of "abc", as `b2sum -l 256` gives it.
  await expect
    .poll(() => page.getByRole('textbox', { name: 'Document’s hash' }).inputValue())
    .toMatch(/^bddd813c634239723171ef3fee98579b/);
  await audit('governance-register');
  await visitor.press('Review');
  await visitor.sees('Your own vote is delegated to it');
  await audit('governance-register-review');
  await signAndSend();

  await actionCard().getByRole('button', { name: 'Vote', exact: true }).click();
  await visitor.press('Review');
  await visitor.sees('Choose yes, no or abstain.');
  await visitor.choose('Abstain');
  await audit('governance-ballot');
  await visitor.press('Review');
  await visitor.sees('Your vote is public');
  await audit('governance-review');
  await signAndSend();
  await says(drepTally(), /Abstain\s+\d\d(\.\d)?K ada/);
  expect(await actionCard().innerText()).toMatch(/You\s+Abstained/);
  await audit('governance-voted');

  await visitor.press('Retire');
  await visitor.sees('Your votes on open actions are withdrawn');
  await audit('governance-retire');
  await visitor.press('Back');
});

test('the history has all of that, and the export has 25.5', async () => {
  await visitor.turnTo('History');
  // A reward, which has no id, comes on top if an epoch ends meanwhile.
  await expect.poll(async () => (await visitor.history()).find(({ id }) => id).direction, SOON).toBe('Vote');
  await visitor.sees('Registered as a DRep');
  await says(visitor.card('History'), '−25.5 HONEY');
  await audit('token-history');
  await visitor.press('Export');
  const [download] = await Promise.all([page.waitForEvent('download'), visitor.press('Download')]);
  const lines = parse(readFileSync(await download.path()), { columns: true });
  expect(lines.filter((line) => line.token_ticker === 'HONEY')).toMatchObject([
    { token_net: '250' },
    { token_net: '-25.5', token_balance: '224.5' },
  ]);
  await page.keyboard.press('Escape');

  await page.getByText(`Abstained on “${HEDGEROW}”`).click();
  await visitor.card('Votes').getByText(HEDGEROW).waitFor();
  await audit('transaction-vote');
});

test('a link with a ticker offers both pools that have it, and marks the imitation', async () => {
  await search('web+cardano://stake?FIELD');
  await expect
    .poll(() => listed('Stake pools').allInnerTexts(), SOON)
    .toEqual([
      expect.stringMatching(/^FIELD Stubble Field\s+Shared ticker/),
      expect.stringMatching(/\(official\)\s+Look-alike letters/),
    ]);
  await audit('pool-link');
  await page.getByRole('link', { name: /official/ }).click();
  await visitor.card('Past returns').getByRole('row').nth(3).waitFor();
  await audit('pool-imitation');
  await visitor.press('Delegate');
  await dialog.getByText('That is how one pool imitates another').waitFor();
  await audit('pool-review');
  await page.keyboard.press('Escape');
});

test('the search box says where a handle leads', async () => {
  await search('$ALICE');
  await says(visitor.card('ADA Handle'), addressOfAlice());
  await audit('search-handle');
  await search('$nobody');
  await says(visitor.card('ADA Handle'), 'Nobody holds $nobody');
});

test('a DRep is found by name and delegated to, and so is a standing vote by its link', async () => {
  await search('bob');
  await visitor.follow('Bob the Beekeeper');
  await visitor.sees('Keep fees low');
  await says(visitor.card('Votes on current actions'), /Plant ten miles of hedgerow\s+Voted no/);
  await audit('drep-named');
  await visitor.press('Delegate');
  await signAndSend();
  await visitor.sees('Delegates to it');
  await search('web+cardano://drep/always_abstain');
  await visitor.reaches('Abstain');
  await visitor.sees('Does not delegate to it');
  await audit('drep-standing');
});

test('the Vote tab changes the DRep too', async () => {
  await visitor.follow('Demo wallet');
  await visitor.turnTo('Vote');
  await visitor.press('Choose another DRep');
  await visitor.row('No confidence').getByRole('button', { name: 'Delegate' }).click();
  await signAndSend();
  await says(actionCard(), /Your standing vote\s+Voted no/);
  expect(await visitor.card('DReps').count()).toBe(0);
});

test('the names are there with no source, and no other host was asked', async () => {
  await demo.stop();
  await page.reload();
  await search('barley');
  await visitor.sees('Barley & Rye');
  expect([visitor.faults, [...visitor.origins]]).toEqual([[], [new URL(demo.url).origin]]);
});
