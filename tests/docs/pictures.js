// `npm run pictures`: takes the guide's pictures again, in one visit to the demo network. It is not part of the tests,
// but Vitest runs it so that it can use their helpers.
import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDemo } from '../support/demo.js';
import { recorded } from '../support/mithril.js';
import { listen } from '../support/server.js';
import { PHRASE } from '../vault/reference.js';
import { Visitor } from '../web/visitor.js';

const FOLDER = new URL('../../docs/guide/pictures/', import.meta.url);
const SCREEN = { width: 1000, height: 1600 };
const MAX_BYTES = 100_000;
/** From CIP-19. */
const STRANGER = 'addr_test1vz2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzerspjrlsz';

let demo, aggregator, visitor, page;

beforeAll(async () => {
  // It gives the recorded replies of preprod's aggregator, so the set-up's estimate has that network's real size.
  aggregator = await listen(({ url }, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*');
    if (url === '/sources.json') return void response.writeHead(404).end();
    response.end(JSON.stringify(recorded(url.endsWith('cardano-database') ? 'list' : 'detail')));
  });
  const settings = { publicSources: [`mithril:${aggregator.url}`], gateway: aggregator.url };
  [demo, visitor] = await Promise.all([startDemo({ behind: 0 }), Visitor.arrive(undefined, settings)]);
  page = visitor.page;
  await page.setViewportSize(SCREEN);
  await page.emulateMedia({ colorScheme: 'light', reducedMotion: 'reduce' });
  await visitor.openDemo(demo.url);
});

afterAll(() => Promise.all([visitor?.leave(), demo?.stop(), aggregator?.stop()]));

/** Waits for `text`, and saves the screen or a `part` of it, cut off at `height`. */
async function take(name, text, { part, height }) {
  await page.getByText(text).filter({ visible: true }).first().waitFor();
  await page.mouse.move(0, 0);
  await page.evaluate(() => scrollTo(0, 0));
  const box = (await part?.boundingBox()) ?? { x: 0, y: 0, ...SCREEN };
  const picture = await page.screenshot({ clip: { ...box, height: height ?? box.height }, animations: 'disabled' });
  writeFileSync(new URL(`${name}.png`, FOLDER), picture);
  expect.soft(picture.length, name).toBeLessThan(MAX_BYTES);
}

test('the guide’s pictures', async () => {
  const dialog = page.getByRole('dialog');
  await take('overview', 'Recent activity', { height: 706 });

  await visitor.turnTo('Receive');
  await take('receive', 'Next address', { part: visitor.card('Your address') });

  await visitor.turnTo('Tokens');
  await visitor.choose('NFTs');
  const gallery = page.getByRole('list', { name: 'NFTs' });
  await gallery.locator('img').nth(4).waitFor();
  await take('gallery', 'Flank feather', { part: visitor.card('Tokens'), height: 458 });

  await visitor.turnTo('Vote');
  await take('action', 'Plant ten miles', { part: page.locator('section', { hasText: 'Plant ten miles' }) });

  await visitor.turnTo('Stake');
  await take('stake', 'Saturation', { height: 632 });

  await visitor.turnTo('History');
  await take('history', 'Second harvest', { height: 811 });

  await visitor.follow('Chain');
  await take('chain', 'At the tip', { height: 572 });

  // With the sync paused, the page sees no new block, so the payment stays pending.
  await visitor.press('Pause');
  await visitor.reaches('Paused');
  await visitor.follow('Perdix');
  await visitor.turnTo('Send');
  await visitor.type('Address', STRANGER);
  await visitor.type('Amount', '125');
  await visitor.type('Message', 'Rent for March');
  await visitor.press('Review');
  await take('review', 'Sign and send', { part: dialog });
  await visitor.type('Spending password', demo.password);
  await visitor.press('Sign and send');
  await visitor.press('Done');
  const pending = page.getByRole('region').filter({ hasText: 'Save to a file' });
  await take('pending', 'waiting for a block', { part: pending });

  await visitor.follow('Set up a real network');
  await visitor.choose('Preprod');
  await visitor.restoreInSetup({ phrase: PHRASE, password: demo.password });
  await take('setup', 'An estimate for', { part: page.getByRole('main').locator('form').locator('..'), height: 766 });
});
