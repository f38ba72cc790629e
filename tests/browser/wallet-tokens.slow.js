// Tokens with decimals, NFTs and handles on the demo network, through the page alone. The tests follow one another.
import { readFileSync } from 'node:fs';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { addressBytes } from '../../cli/devnet/payer.ts';
import { startDemo } from '../support/demo.js';
import { Extension } from '../support/extension.js';
import { minter } from '../support/minting.js';
import { scratch } from '../support/scratch.js';
import { listen } from '../support/server.js';
import { asData, hexOf } from '../support/tokens.js';
import { faultsOn } from '../web/audit.js';
import { SOON, Visitor } from '../web/visitor.js';

const svg = (inside) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">${inside}</svg>`;
const onChain = (text) => `data:image/svg+xml;base64,${btoa(text)}`.match(/.{1,64}/g);

/** What reached the host of outside pictures. */
const requests = [];
const submitted = [];
let demo, host, visitor, page, dialog, forger, reference;

beforeAll(async () => {
  demo = await startDemo();
  host = await listen((request, response) => {
    requests.push({ url: request.url, referer: request.headers.referer });
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end(svg('<circle cx="4.5" cy="4.5" r="3"/>'));
  });
  visitor = await Visitor.arrive();
  ({ page } = visitor);
  dialog = page.getByRole('dialog');
  visitor.browser.on('request', (request) => request.method() === 'POST' && submitted.push(request.postDataBuffer()));
  await visitor.openDemo(demo.url);

  const address = addressBytes(await visitor.freshAddress());
  const prying = `<script>fetch("${host.url}script")</script><image href="${host.url}image" width="9" height="9" onerror="fetch('${host.url}event')"/><style>@import "${host.url}style";</style>`;
  const doubling = Array.from({ length: 30 }, (_, n) => `<g id="a${n + 1}">${`<use href="#a${n}"/>`.repeat(2)}</g>`);
  const nfts = {
    Prying: { name: '<img src=x>', image: onChain(svg(prying)) },
    Bomb: { name: 'Bomb', image: onChain(svg(`<path id="a0" d="M0 0h1v1z"/>${doubling.join('')}`)) },
    Outside: { name: 'Outside', image: 'ipfs://QmPicture' },
  };
  forger = minter(demo, 'forger');
  const tokens = Object.fromEntries(Object.keys(nfts).map((name) => [hexOf(name), 1]));
  [, reference] = await forger.mint(
    [
      { address, tokens: { ...tokens, [hexOf('АDА')]: 5000, [`0014df10${hexOf('Jam')}`]: 90_000 } },
      { tokens: { [`000643b0${hexOf('Jam')}`]: 1 }, datum: asData([{ ticker: 'JAM', decimals: 2 }, 1, 0]) },
    ],
    { metadata: new Map([[721, { [forger.policy]: nfts }]]) },
  );
});

afterAll(() => Promise.all([visitor?.leave(), demo?.stop(), host?.stop()]));

const audit = async (name) => expect(await faultsOn(visitor, name)).toEqual([]);
const says = (place, text) => expect.poll(() => place.innerText(), SOON).toMatch(text);
const open = (name) => visitor.card('Tokens').getByRole('button', { name }).first().click();

async function addToken(name) {
  await visitor.press('Add a token');
  await visitor.type('Find a token', name);
  await dialog.getByRole('button', { name }).first().click();
}

test('the list has amounts in their units, and marks a token that is named like ada', async () => {
  await visitor.turnTo('Tokens');
  for (const text of [/АDА\s+not ada/, /Hedgerow Honey\s+250 HONEY/, /Acorn\s+75,000\s+smallest units/]) {
    await says(visitor.card('Tokens'), text);
  }
  await audit('token-list');
  await open('Hedgerow Honey');
  expect(await visitor.fact('Decimals')).toBe('6 from the chain');
  await audit('token-details');
  await visitor.press('Close');
});

test('the user sets decimals, which outlast a reload', async () => {
  await open(/^Acorn$/);
  await visitor.press('Set decimals or name');
  await visitor.type('Decimals', '3');
  await visitor.sees('You then have 75.');
  await audit('token-setting');
  await visitor.press('Save');
  await dialog.waitFor({ state: 'detached' });
  await page.reload();
  await says(visitor.card('Tokens'), /Acorn\s+75\n/);
});

test('the gallery shows pictures from the chain, which run and fetch nothing', async () => {
  await visitor.choose('NFTs');
  const tile = (name) => page.getByRole('list', { name: 'NFTs' }).getByRole('listitem').filter({ hasText: name });
  for (const name of ['Grey partridge no. 7', 'Flank feather', '$partridge', '<img src=x>']) {
    expect(
      await tile(name)
        .locator('img')
        .evaluate((image) => image.naturalWidth),
    ).toBeGreaterThan(0);
  }
  await says(tile('Bomb'), 'too large');
  await says(tile('Outside'), 'Picture not fetched');
  await audit('nft-gallery');
  await open('Grey partridge no. 7');
  await says(dialog, /drawn wholly in the chain.*7 of 12/s);
  await audit('nft-details');
  await visitor.press('Close');
  expect(requests).toEqual([]);
});

test('an outside picture is fetched only on request, from the host that was named', async () => {
  await open('Outside');
  await visitor.type('IPFS gateway', `${host.url}ipfs`);
  await says(dialog, `${new URL(host.url).host} and any host that it redirects to learn your IP address`);
  await audit('nft-outside');
  expect(requests).toEqual([]);
  await visitor.press('Fetch the picture');
  await dialog.getByRole('img', { name: 'The NFT’s picture' }).waitFor();
  expect(requests).toEqual([{ url: '/ipfs/QmPicture', referer: undefined }]);
  await visitor.press('Close');
});

test('a change of decimals stops the form, and never changes what was typed into another amount', async () => {
  await visitor.turnTo('Send');
  await visitor.type('Address', '$nobody');
  await visitor.press('Review');
  await visitor.sees('Nobody holds $nobody');
  await visitor.type('Address', '$Alice');
  await addToken('Jam');
  await visitor.type('Quantity of JAM', '25');
  await visitor.sees('This sends 2,500 smallest units');
  await forger.move(reference, { datum: asData([{ ticker: 'JAM', decimals: 3 }, 1, 0]) });
  await visitor.sees('decimals changed from 2 to 3');
  await visitor.press('Review');
  await audit('send-decimals-changed');
  expect(await dialog.count()).toBe(0);
  await visitor.press('Send the same: 2.5');
  expect(await page.getByLabel('Quantity of JAM').inputValue()).toBe('2.5');
  await visitor.press('Remove JAM');
});

test('25.5 of a token is paid to a handle, and the export has 25.5', async () => {
  const alice = CSL.Address.from_bytes(minter(demo, 'alice').key.address()).to_bech32();
  await addToken('Honey');
  await visitor.type('Quantity of HONEY', '25.5');
  await visitor.sees(alice);
  await audit('send-handle');
  await visitor.press('Review');
  await says(dialog, new RegExp(`To \\$alice.*${alice}.*25\\.5 HONEY\\s+25,500,000 smallest units`, 's'));
  await audit('send-handle-review');
  await visitor.type('Spending password', demo.password);
  await visitor.press('Sign and send');
  await dialog.getByText('Confirmed', { exact: true }).waitFor();
  await visitor.press('Done');
  const [paid] = JSON.parse(CSL.Transaction.from_bytes(submitted.at(-1)).body().to_json()).outputs;
  const multiasset = { [minter(demo, 'orchard').policy]: { [`0014df10${hexOf('Honey')}`]: '25500000' } };
  expect(paid).toMatchObject({ address: alice, amount: { multiasset } });

  await visitor.turnTo('History');
  await says(visitor.card('History'), '−25.5 HONEY');
  await audit('token-history');
  await visitor.press('Export');
  const [download] = await Promise.all([page.waitForEvent('download'), visitor.press('Download')]);
  const lines = parse(readFileSync(await download.path()), { columns: true });
  expect(lines.filter((line) => line.token_ticker === 'HONEY')).toMatchObject([
    { token_net: '250' },
    { token_net: '-25.5', token_balance: '224.5' },
  ]);
  expect(lines.map((line) => line.token_name)).toContain('АDА (not ada)');
  expect(visitor.faults).toEqual([]);
  expect([...visitor.origins].filter((origin) => origin !== 'null').toSorted()).toEqual(
    [demo.url, host.url].map((url) => new URL(url).origin).toSorted(),
  );
});

test('the extension shows pictures of both kinds, and resolves a handle', async () => {
  const extension = await Extension.launch(scratch());
  onTestFinished(() => extension.browser.close());
  const user = await extension.open('index.html');
  await user.choose('Demo');
  await user.type('The demo’s address', demo.url);
  await user.press('Open the demo');
  await user.reaches('Demo wallet');
  await user.turnTo('Tokens');
  await says(user.card('Tokens'), '224.5 HONEY');
  await user.choose('NFTs');
  await user.page.getByRole('button', { name: 'Flank feather' }).locator('img').waitFor();
  await user.page.getByRole('button', { name: 'Outside' }).click();
  await user.type('IPFS gateway', host.url);
  await user.press('Fetch the picture');
  await user.page.getByRole('img', { name: 'The NFT’s picture' }).waitFor();
  await user.page.getByRole('dialog').getByRole('link', { name: 'Send' }).click();
  expect(await user.page.getByLabel('Quantity of Outside').inputValue()).toBe('1');
  await user.type('Address', '$partridge');
  await user.sees('this account’s own address');
  await user.follow('Settings');
  expect(await user.page.getByLabel('Handle policy').inputValue()).toBe(minter(demo, 'handles').policy);
  expect(await faultsOn(user, 'handle-policy')).toEqual([]);
  expect(extension.faults).toEqual([]);
});
