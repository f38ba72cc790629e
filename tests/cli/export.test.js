import { dirname } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { finished, perdix, perdixText, start, storeFor, succeed } from '../support/command.js';
import { describeWithData, refusalCases, refusalChain } from '../support/data.js';
import { startDemo } from '../support/demo.js';
import { accountOf, entropyOf, rootOf } from '../vault/reference.js';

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

  test('takes its days in a time zone, which may be the machine’s', async () => {
    const year = ['--from', '2025-01-01', '--to', '2025-06-30', '--json', '--time-zone'];
    const berlin = { timeZone: 'Europe/Berlin', from: '2024-12-31T23:00:00.000Z', to: '2025-06-30T22:00:00.000Z' };
    for (const [zone, TZ] of [
      ['Europe/Berlin', 'Asia/Tokyo'],
      ['local', 'Europe/Berlin'],
    ]) {
      const { stdout } = await finished(start([...args, ...year, zone], { TZ }));
      expect(JSON.parse(stdout)).toMatchObject(berlin);
    }
  });

  test('names a bad date', async () => {
    const { code, stderr } = await perdix(...args, '--to', '2025-13-01');
    expect([code, stderr]).toEqual([2, expect.stringContaining('"2025-13-01" is not a date')]);
  });
});

describe('1,000 ada that went to a stranger’s payment key with our stake key', () => {
  let stake, account, data, payment;
  const exported = async (id, format) => (await perdixText('export', id, '--data', data, '--format', format)).stdout;

  beforeAll(async () => {
    const demo = await startDemo();
    try {
      stake = demo.stakeAddress;
      account = accountOf(rootOf(entropyOf(demo.phrase)), 0)
        .to_public()
        .to_bech32();
      const ours = CSL.RewardAddress.from_address(CSL.Address.from_bech32(stake)).payment_cred();
      const strangers = CSL.Credential.from_keyhash(CSL.Ed25519KeyHash.from_hex('5a'.repeat(28)));
      payment = await demo.pay(CSL.BaseAddress.new(0, strangers, ours).to_address().to_bech32(), 1_000_000_000);
      const store = storeFor(dirname(demo.config));
      await succeed(...store.syncArgs(demo.url));
      data = store.data;
    } finally {
      await demo.stop();
    }
  });

  test('comes with a warning in every format of the stake address’s export', async () => {
    const warning = expect.stringMatching(/A stake address is not a wallet.*account key/);
    const json = JSON.parse(await exported(stake, 'json'));
    expect(json).toMatchObject({ warnings: [warning], ownerKind: 'stake' });
    expect(parse(await exported(stake, 'csv'), { columns: true }).at(-1)).toMatchObject({
      kind: 'warning',
      note: warning,
    });

    const koinly = parse(await exported(stake, 'koinly'), { columns: true });
    expect(koinly[0].Description).toEqual(warning);
    expect(koinly.filter((line) => !line.Date || !(line['Sent Amount'] || line['Received Amount']))).toEqual([]);
    expect(koinly.find(({ TxHash }) => TxHash === payment.id)).toMatchObject({
      'Received Amount': '1000.000000',
      Description: 'received | A stake address is not a wallet',
    });
  });

  test('is not in the account key’s export, which does not give the key away', async () => {
    const text = await exported(account, 'json');
    const { rows, ownerKind } = JSON.parse(text);
    expect([ownerKind, rows[0].amount]).toEqual(['account', '25000.000000']);
    for (const absent of [payment.id, account, 'not a wallet']) expect(text).not.toContain(absent);
  });
});
