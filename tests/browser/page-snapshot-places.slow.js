// The set-up takes a head start from each place that is not a file of Perdix's own. The snapshot is the Haskell node's.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { NODE_SNAPSHOT, nodeFiles, ourSnapshot, SPARSE, stoppedAfterTest } from '../start/importing.js';
import { ancillaryOf, ancillarySigner } from '../support/ancillary.js';
import { publish, serve } from '../support/command.js';
import { describeWithData } from '../support/data.js';
import { fileOf } from '../support/head-start.js';
import { mithrilHost } from '../support/mithril.js';
import { host } from '../support/server.js';
import { PATIENCE, Visitor } from '../web/visitor.js';

describeWithData('a head start in the page', () => {
  let app, mirror, digest;

  beforeAll(async () => {
    const saved = await ourSnapshot();
    digest = saved.digest;
    [app, mirror] = await Promise.all([serve(), publish(SPARSE, '--snapshot', fileOf('sparse.snapshot', saved.file))]);
  });
  afterAll(() => app?.stop());

  async function chooseHeadStart(source, origin) {
    const visitor = await Visitor.arrive();
    onTestFinished(async () => {
      await visitor.leave();
      expect(visitor.faults).toEqual([]);
    });
    await visitor.page.goto(app.url);
    await visitor.fillInPrivate(SPARSE, { source });
    await visitor.choose('Head start');
    await visitor.choose(origin);
    return visitor;
  }

  const isProven = (visitor) => visitor.page.getByText('The snapshot is proven').waitFor(PATIENCE);

  test('from a mirror needs the digest, and can be cancelled and tried again', async () => {
    let holding = true;
    const source = await stoppedAfterTest(host(mirror, ({ url }) => holding && url.startsWith('/snapshot/')));
    const visitor = await chooseHeadStart(source.url, 'Mirror');
    await visitor.sees('It is a download of about');
    await visitor.pressStart();
    expect(await visitor.alert()).toBe('Paste the snapshot’s digest.');
    await visitor.type('Digest', digest.slice(1));
    await visitor.pressStart();
    expect(await visitor.alert()).toContain('the one given has 63');
    await visitor.type('Digest', digest);
    await visitor.startChecking();

    await visitor.card('Reading the snapshot').waitFor();
    await expect.poll(() => source.requests.join(), PATIENCE).toContain('/snapshot/');
    expect(await visitor.violations()).toEqual([]);
    await visitor.press('Cancel');
    await visitor.sees('The head start was cancelled');
    holding = false;
    await visitor.page.reload();
    await visitor.press('Try again');
    await isProven(visitor);
  });

  test('from a node’s folder, also after the chain data was deleted', async () => {
    const source = await stoppedAfterTest(host(mirror));
    const visitor = await chooseHeadStart(source.url, 'Node');
    const pick = () => visitor.page.getByLabel('Choose the snapshot’s folder').setInputFiles(NODE_SNAPSHOT);
    await pick();
    await visitor.sees('3 files');
    await visitor.pressStart();
    await isProven(visitor);
    await visitor.press('Dismiss');

    await visitor.follow('Storage');
    await visitor.press('Delete…');
    await visitor.press('Delete chain data');
    await visitor.sees('no chain data');
    await visitor.follow('Chain');
    await visitor.press('Take a head start');
    await visitor.choose('Node');
    await pick();
    await visitor.sees('3 files');
    await visitor.press('Start');
    await isProven(visitor);
  });

  test('from Mithril counts only under the right key', async () => {
    const signer = ancillarySigner();
    const archive = ancillaryOf(nodeFiles('ledger/86354/'), signer);
    const mithril = await stoppedAfterTest(
      mithrilHost(SPARSE, {
        network: 'devnet',
        edit: ({ ancillary }) => (ancillary.locations[0].uri = '/bucket/ancillary'),
        intercept({ url }, response) {
          response.setHeader('Access-Control-Allow-Origin', '*');
          return url === '/bucket/ancillary' && response.end(archive);
        },
      }),
    );
    const visitor = await chooseHeadStart(`mithril:${mithril.aggregator}`, 'Mithril');
    await visitor.type('Ancillary key', ancillarySigner().text);
    await visitor.pressStart();
    expect(await visitor.alert()).toMatch(/The snapshot could not be used.*not signed with this network's key/s);
    await visitor.press('Choose another snapshot');
    await visitor.type('Ancillary key', signer.text);
    await visitor.press('Start');
    await isProven(visitor);
  });
});
