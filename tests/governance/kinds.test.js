// A proposal of every kind and outputs with datums, as tests/support/rich-chain.js writes them, and their text.
import { encode, Tagged } from 'cborg';
import { expect, onTestFinished, test } from 'vitest';
import { openClient } from '../../workers/platform/node/client.ts';
import { cborText } from '../../workers/wallet/cbor-text.ts';
import { forgeRichChain } from '../support/rich-chain.js';
import { scratch } from '../support/scratch.js';

const textOf = (item) => cborText(Buffer.from(encode(item)).toString('hex'));

test('a provisional store counts as one from genesis does, and each kind has the voters of CIP-1694', async () => {
  const { source, network, snapshots } = await forgeRichChain();
  async function synced(options) {
    const client = await openClient({ store: scratch(), threads: 2 });
    onTestFinished(() => client.close());
    await client.sync({ sources: [source], network, ...options });
    return client;
  }
  const whole = await synced();
  const provisional = await synced({ startFrom: { from: snapshots.conway.path }, prove: 'later' });
  expect((await provisional.status()).start.state).toBe('provisional');
  const actions = (await provisional.governanceActions()).toReversed();
  expect(actions).toEqual((await whole.governanceActions()).toReversed());

  const needs = (tally) =>
    tally && (tally.threshold ? tally.threshold.numerator / tally.threshold.denominator : 'nothing');
  expect(actions.map(({ content, tallies }) => [content.type, ...Object.values(tallies).map(needs)])).toEqual([
    ['parameterChange', 0.67, 0.51, 2 / 3],
    ['treasuryWithdrawals', 0.67, null, 2 / 3],
    ['noConfidence', 0.67, 0.51, null],
    ['updateCommittee', 0.67, 0.51, null],
    ['newConstitution', 0.75, null, 2 / 3],
    ['info', 'nothing', 'nothing', 'nothing'],
  ]);
  expect(actions[0].content.changes.map(({ name, value }) => [name, value])).toEqual([
    ['txFeePerByte', '45'],
    ['monetaryExpansion', '1/100'],
    ['maxTxExecutionUnits', '7 memory, 8 steps'],
  ]);
  expect(actions[3].content).toMatchObject({ added: [{ lastEpoch: '100' }], removed: [] });
  // The one voter's one delegator has three outputs of 5 ada.
  expect(actions[5].tallies).toMatchObject({
    dreps: { yes: '15000000', no: '0' },
    committee: { yes: '0', silent: '1' },
  });

  const { proposals, outputs } = await whole.transaction(actions[0].id.split('#')[0]);
  expect(proposals.map(({ id, anchor }) => [id, anchor])).toEqual(
    actions.map(({ id }) => [id, { url: 'https://example.invalid/a.json', hash: '09'.repeat(32) }]),
  );
  expect(outputs.map(({ datum, datumHash }) => datum ?? datumHash?.slice(0, 2))).toEqual([
    undefined,
    '01',
    '02',
    '820102',
    '03',
  ]);
});

test('metadata and datums become text that is inert and bounded', () => {
  const datum = new Tagged(122, [
    new Map([[Buffer.from('name'), Uint8Array.of(0, 255)]]),
    -5,
    new Tagged(2, Uint8Array.of(1, 0)),
    [],
  ]);
  expect(textOf(datum)).toEqual({
    text: 'Constr 1 [\n  {\n    b"name": 0x00ff\n  },\n  -5,\n  256,\n  []\n]',
    whole: true,
  });
  expect(textOf('a\u202eb\n"').text).toBe('"a\ufffdb\\n\\""');
  expect(cborText('9f5f41014102ffff').text).toBe('[\n  0x0102\n]');
  for (const hostile of [
    '81'.repeat(16_000),
    'c6'.repeat(16_000),
    `9f${'00'.repeat(16_000)}ff`,
    '9bffffffffffffffff',
    '5f',
    '',
  ]) {
    const { text, whole } = cborText(hostile);
    expect([whole, text.length <= 6001]).toEqual([false, true]);
  }
});
