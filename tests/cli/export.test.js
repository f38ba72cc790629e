import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { finished, perdix, start, storeFor, succeed } from '../support/command.js';
import { describeWithData, refusalCases, refusalChain } from '../support/data.js';

describeWithData('export', () => {
  let wallet, args;

  beforeAll(async () => {
    wallet = refusalCases().sound.wallet;
    const store = storeFor(refusalChain('sound'));
    await succeed(...store.syncArgs(refusalChain('sound')));
    args = ['export', wallet.account, '--data', store.data];
  });

  test('adds up to the stated balance, with the times of the chain in any zone', async () => {
    const { code, stdout, stderr } = await finished(start(args, { TZ: 'Asia/Kathmandu' }));
    expect(code, stderr).toBe(0);
    const lines = parse(stdout, { columns: true, record_delimiter: '\r\n' });
    const sums = {};
    for (const { token_id: token, token_net: quantity, net_ada: ada } of lines) {
      sums[token || 'lovelace'] = String(
        BigInt(sums[token || 'lovelace'] ?? 0) + BigInt(quantity || ada.replace('.', '')),
      );
    }
    expect(sums).toEqual({ lovelace: wallet.lovelace, ...wallet.assets });
    expect(lines.filter((line) => line.token_id).map((line) => line.token_name)).toEqual(['<img src=x>', "'=1+1", '']);

    const { transactions } = (await succeed('history', ...args.slice(1)))[wallet.account];
    const times = lines.filter((line) => line.net_ada).map((line) => Date.parse(line.time_utc));
    expect(times).toEqual(transactions.map(({ time }) => time));
    expect(lines.find(({ kind }) => kind === 'warning').note).toContain('checked only up to');
    expect(stderr).toContain('Warning: The chain is checked only up to');
  });

  test('gives JSON for a range of days', async () => {
    expect(await succeed(...args, '--from', '2999-01-01')).toMatchObject({
      version: 1,
      opening: { ada: '90.000000' },
      rows: [],
    });
  });

  test('names a bad date', async () => {
    const { code, stderr } = await perdix(...args, '--to', '2025-13-01');
    expect([code, stderr]).toEqual([2, expect.stringContaining('"2025-13-01" is not a date')]);
  });
});
