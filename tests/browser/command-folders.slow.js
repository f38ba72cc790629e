// What the command reads for the browser, which cannot open a folder itself.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { publish, storeFor } from '../support/command.js';
import { describeWithData, refusalCases, refusalChain } from '../support/data.js';
import { scratch } from '../support/scratch.js';

describeWithData('perdix --browser', () => {
  test('reads node and mirror folders, and names them as they were given', async () => {
    const [bad, cases] = [refusalChain('kes-forged'), refusalCases()];
    const store = storeFor(bad, '--browser');
    const refused = { tip: cases['kes-forged'].tip, refused: [{ source: bad, slot: cases['kes-forged'].badSlot }] };
    expect(await store.sync(bad)).toMatchObject({ code: 3, json: refused });
    expect(await store.status()).toMatchObject(refused);

    const missing = join(scratch(), 'missing');
    expect(await store.sync([missing, await publish(refusalChain('sound'))])).toMatchObject({
      code: 0,
      json: { tip: cases.sound.tip, refused: [], failures: [{ source: missing }] },
    });
  });
});
