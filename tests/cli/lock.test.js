// One command at a time may change a store. Others may read it meanwhile, unless it is in a browser's profile.
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { finished, perdix, start, storeFor } from '../support/command.js';
import { forgeShortEpochs, gatedHost, publishInPieces } from '../support/forged.js';
import { ifSlow } from '../support/slow.js';

let chain, mirror;

beforeAll(async () => {
  chain = await forgeShortEpochs(2);
  mirror = await publishInPieces(chain.node, 1);
});

test.each([[[]], ...ifSlow([['--browser']])])(
  'a sync %j refuses other syncs, and leaves no lock if it is killed',
  async (flags) => {
    const source = await gatedHost(mirror);
    onTestFinished(source.stop);
    const store = storeFor(chain.node, ...flags);
    const holder = start(store.syncArgs(source.url));
    onTestFinished(() => holder.kill('SIGKILL'));
    await expect.poll(() => source.requests.join(), { timeout: 120_000 }).toContain('/chunks/');

    const refusal = { code: 1, stderr: expect.stringContaining(`${store.data} is in use by another process`) };
    const sync = storeFor(chain.node).syncArgs(mirror).with(-1, store.data);
    for (const other of [sync, [...sync, '--browser']]) {
      expect(await perdix(...other)).toMatchObject(refusal);
    }
    expect(await perdix('status', '--data', store.data, ...flags)).toMatchObject(flags.length ? refusal : { code: 0 });
    const adding = await perdix('create-wallet', 'New', '--data', store.data);
    expect(adding).toMatchObject(refusal);
    expect(adding.stderr).toContain('"perdix api"');

    holder.kill('SIGKILL');
    await finished(holder);
    expect(await store.sync(mirror)).toMatchObject({ code: 0, json: { tip: chain.tip } });
  },
);
