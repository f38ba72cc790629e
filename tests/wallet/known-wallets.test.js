// Wallets on chains that other software made, against answers that other software gave.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parseAddress } from '../../workers/wallet/address';
import { dataPath, describeWithData, readJson } from '../support/data.js';
import { walletsOn } from '../support/wallets.js';

describeWithData('on preview', () => {
  test('the public test wallet is found from its phrase, and some of the expected wallets have their balances', async () => {
    const node = dataPath('chains/preview');
    const here = await walletsOn({ url: node, config: join(node, 'config.json') }, { validation: 'consensus' });
    onTestFinished(here.close);

    const known = readJson(dataPath('wallet/preview-test-wallet.json'));
    const [icarus] = await here.wallets.find({ phrase: known.mnemonic });
    expect(icarus.accounts).toEqual([{ index: 0, total: String(known.lovelace) }]);
    const account = await here.restore(known.mnemonic);
    expect(account.rows().rows).toMatchObject([
      { id: known.tx, kind: 'received', slot: known.slot, epoch: known.epoch },
    ]);
    const { address, key } = account.outputs().get(`${known.tx}#${known.output_index}`);
    expect(Buffer.from(parseAddress(address).bytes).toString('hex')).toBe(known.address_hex);
    expect(key).toEqual({ purpose: 1852, role: 0, index: 0 });

    for (const [id, expected] of Object.entries(readJson(dataPath('expected/preview-wallets.json'))).slice(-8)) {
      const viewed = await here.wallets.view(id);
      const { lovelace, utxos, assets, rewardBalance = '0' } = expected;
      expect(viewed.summary(), id).toMatchObject({ lovelace, utxos, assets, rewardBalance });
      expect(viewed.rows({ limit: 1 }).rows[0].balance, id).toBe(String(BigInt(lovelace) + BigInt(rewardBalance)));
    }
  });
});
