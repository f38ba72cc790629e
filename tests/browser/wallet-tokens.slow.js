// Tokens, NFTs and handles on the demo network, with a stranger's misleading ones among them. The tests follow one another.
import { readFileSync } from 'node:fs';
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
let demo, host, visitor, page, dialog, forger, reference;

beforeAll(async () => {
  demo = await startDemo();
  host = await listen((request, response) => {
    requests.push({ url: request.url, referer: request.headers.referer });
    response
      .writeHead(request.url.endsWith('Gone') ? 404 : 200, { 'Access-Control-Allow-Origin': '*' })
      .end(svg('<circle cx="4.5" cy="4.5" r="3"/>'));
  });
  visitor = await Visitor.arrive();
  ({ page } = visitor);
  dialog = page.getByRole('dialog');
  await visitor.openDemo(demo.url);

  const address = addressBytes(await visitor.freshAddress());
  const prying = `<script>fetch("${host.url}script")</script><image href="${host.url}image" width="9" height="9" onerror="fetch('${host.url}event')"/><style>@import "${host.url}style";</style>`;
  const doubling = Array.from({ length: 30 }, (_, n) => `<g id="a${n + 1}">${`<use href="#a${n}"/>`.repeat(2)}</g>`);
  const nfts = {
    Prying: { name: '<img src=x>', image: onChain(svg(prying)) },
    Bomb: { name: 'Bomb', image: onChain(svg(`<path id="a0" d="M0 0h1v1z"/>${doubling.join('')}`)) },
    Outside: { name: 'Outside', image: 'ipfs://QmPicture' },
    Second: { name: 'Second', image: 'ipfs://QmSecond' },
    Gone: { name: 'Gone', image: 'ipfs://QmGone' },
    // Its host is never asked.
    $fake: { name: '$fake', image: 'https://tracker.invalid/you.png' },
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
  const names = await visitor.card('Tokens').locator('li button bdi').allInnerTexts();
  expect(names.slice(0, 5)).toEqual(['Hedgerow Honey', 'Jam', 'Acorn', 'Pear', 'Thank-you note']);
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

  // The asset's own name is only "Feather".
  await visitor.type('Search the tokens', 'flank');
  await expect.poll(() => tile('').allInnerTexts(), SOON).toEqual([expect.stringMatching(/^Flank feather/)]);
  await visitor.type('Search the tokens', '');
});

test('an outside picture is fetched only on request, from the host that was named', async () => {
  await open('Outside');
  await visitor.type('IPFS gateway', `${host.url}ipfs`);
  await says(dialog, `your IP address and this NFT to ${new URL(host.url).host}, and to any host that it redirects to`);
  await audit('nft-outside');
  expect(requests).toEqual([]);
  await visitor.press('Fetch the picture');
  await dialog.getByRole('img', { name: 'The NFT’s picture' }).waitFor();
  expect(requests).toEqual([{ url: '/ipfs/QmPicture', referer: undefined }]);
  await visitor.press('Close');
});

test('a page of pictures is fetched at once, without those on a minter’s own host', async () => {
  await visitor.press('Fetch them');
  await says(dialog, `these NFTs to ${new URL(host.url).host},`);
  expect(requests.length).toBe(1);
  await visitor.press('Fetch the pictures');
  await says(dialog.getByRole('alert'), /^1 picture could not be fetched.*HTTP 404/);
  await audit('nft-fetch-page');
  await visitor.press('Close');
  await page.getByRole('button', { name: 'Second' }).locator('img').waitFor();
  expect(requests.map(({ url }) => url).toSorted()).toEqual(['/ipfs/QmGone', '/ipfs/QmPicture', '/ipfs/QmSecond']);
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

test('the wallet’s own handle is offered for receiving, and a token that is only named like one is not', async () => {
  await visitor.turnTo('Receive');
  await says(visitor.card('Your handle'), '$partridge');
  expect(await visitor.card('Your handle').getByRole('listitem').allInnerTexts()).toEqual(['$partridge']);
  await audit('receive-handle');
});

test('a mint’s metadata and datum are shown as text', async () => {
  await visitor.turnTo('History');
  await page.getByRole('link', { name: /JAM/ }).click();
  for (const name of [/^Metadata/, /^Datum/]) await page.locator('summary', { hasText: name }).click();
  await says(page.locator('pre').first(), 'b"JAM"');
  await says(page.locator('pre').last(), '"<img src=x>"');
  await audit('transaction-data');
  await page.goBack();
});

test('the export marks the token that is named like ada', async () => {
  await visitor.press('Export');
  const [download] = await Promise.all([page.waitForEvent('download'), visitor.press('Download')]);
  const lines = parse(readFileSync(await download.path()), { columns: true });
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
  await says(user.card('Tokens'), '250 HONEY');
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
