// Transactions modelled on real ones that halted other nodes. Their verdicts are model-labelled, not from a Haskell run.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clientFor } from '../support/client.js';
import { describeWithData, readJson, unpack } from '../support/data.js';

describeWithData('transactions that halted other nodes', () => {
  const folder = join(unpack('conformance/quirk-txs.tar.zst'), 'quirk-txs');
  const cases = readJson(join(folder, 'cases.json'));

  test.each([
    ['q-babbage', 'Babbage', 13],
    ['q-conway', 'Conway', 10],
  ])('on %s', async (name, era, count) => {
    const node = join(folder, name);
    const client = await clientFor(node);
    expect(await client.sync(node)).toMatchObject({ era, tip: null });
    expect(cases[name]).toHaveLength(count);
    for (const { name: title, tx, after, want } of cases[name]) {
      const { violation } = await client.checkTransaction(tx, { after, unsigned: true });
      // The only case that must be refused is a control, whose reference script is garbage.
      expect.soft(violation?.rule, title).toBe(want === 'accept' ? undefined : 'MalformedReferenceScripts');
    }
  });
});
