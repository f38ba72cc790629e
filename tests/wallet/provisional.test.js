// A wallet on a store that began from a snapshot: before the proof it has its money and can pay, and after it the history.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openClient } from '../../workers/platform/node/client.ts';
import { openWallets } from '../../workers/platform/node/wallets.ts';
import { base, enterprise, payAndEmpty, payEach, spendWithKey } from '../support/account.js';
import { PAYEE, withForge } from '../support/forks.js';
import { snapshotOfStore } from '../support/rich-chain.js';
import { scratch } from '../support/scratch.js';
import { ADA } from '../support/transactions.js';
import { PASSWORD } from '../support/wallets.js';
import { PHRASE } from '../vault/reference.js';

/** The ladder of emptied keys is too long to forge, so only its first and last steps are here. */
const [FAR_CHANGE, FAR_ENTERPRISE] = [12_000, 700];

let network, snapshot, atSnapshot, later, forked, spent;

beforeAll(async () => {
  await withForge(async (forge) => {
    ({ network } = forge);
    const emptied = await payAndEmpty(forge, await forge.grow(forge.origin, 120), 0);
    const near = await payEach(forge, emptied, [base(1), enterprise(FAR_ENTERPRISE)]);
    const far = await payEach(forge, near, [base(FAR_CHANGE, 1)]);
    const start = await forge.grow(far, 2);
    spent = spendWithKey(far.payment, FAR_CHANGE, 1);
    const paid = await payEach(forge, await forge.grow(start, 1), [base(2)]);
    const emptiedAgain = await forge.grow(paid, 2, { submit: [spent.bytes] });
    atSnapshot = await forge.mirror(start);
    later = await forge.mirror(emptiedAgain);
    forked = await forge.mirror(await forge.fork(start, emptiedAgain, 6));
  });
  const client = await openClient({ store: scratch(), threads: 2 });
  await client.sync({ network, sources: [atSnapshot.folder] });
  snapshot = join(scratch(), 'ledger.snapshot');
  writeFileSync(snapshot, (await snapshotOfStore(client)).file);
  await client.close();
});

async function open(keeping, folder = scratch()) {
  const client = await openClient({ store: join(folder, 'store'), threads: 2 });
  const wallets = openWallets(client, join(folder, 'wallets'));
  const close = () => wallets.close().then(client.close);
  onTestFinished(close);
  async function sync({ folder: source }, prove = 'later') {
    await client.sync({ network, sources: [source], keeping, startFrom: { from: snapshot }, prove });
    await wallets.refresh();
  }
  const restore = async () =>
    wallets.account((await wallets.restore({ name: 'A', phrase: PHRASE, password: PASSWORD })).id);
  return { folder, client, wallets, sync, restore, close };
}

const rowsOf = (account) => account.rows().rows.map(({ kind, net }) => [kind, Number(net) / ADA]);

describe.each(['archive', 'wallet'])('in the keeping mode %s', (keeping) => {
  test('a restored wallet finds its money past emptied addresses, and can pay with all of it', async () => {
    const here = await open(keeping);
    await here.sync(atSnapshot);
    const [found] = await here.wallets.find({ phrase: PHRASE });
    expect(found.accounts).toEqual([{ index: 0, total: String(30 * ADA) }]);

    const account = await here.restore();
    expect(account.summary()).toMatchObject({
      total: String(30 * ADA),
      missingBefore: atSnapshot.tip.slot + 1,
      mayLackAddresses: true,
    });
    const draft = await account.spending.draft({ everythingTo: PAYEE.address });
    expect(draft.inputs).toHaveLength(3);
    const { cbor } = await account.spending.sign(draft, PASSWORD);
    expect(await account.spending.check(cbor)).toMatchObject({ valid: true });
  });

  test('it shows what happens after the snapshot, also when opened again and after a fork', async () => {
    const first = await open(keeping);
    await first.sync(atSnapshot);
    const account = await first.restore();
    await first.sync(later);
    const rows = [
      ['sent', -10],
      ['received', 10],
      ['opening', 30],
    ];
    expect(rowsOf(account)).toEqual(rows);
    expect(await first.client.transaction(spent.id)).toMatchObject({
      inputs: [{ address: base(FAR_CHANGE, 1).to_bech32(), lovelace: String(10 * ADA) }],
    });
    await first.close();

    const again = await open(keeping, first.folder);
    const reopened = await again.wallets.account(account.wallet.id);
    expect(rowsOf(reopened)).toEqual(rows);
    await reopened.setLabel(spent.id, 'The rent');
    await again.sync(forked);
    expect(reopened.labelsWithoutRows()).toEqual([{ row: spent.id, text: 'The rent' }]);
    expect(rowsOf(reopened)).toEqual([['opening', 30]]);
    expect(reopened.rolledBack.map(({ id }) => id)).toContain(spent.id);
  });

  test('the proof brings the history, and the money that was shown stays in view', async () => {
    const here = await open(keeping);
    await here.sync(atSnapshot);
    const account = await here.restore();
    await account.setLabel('opening', 'My savings');
    expect(account.labelsWithoutRows()).toEqual([]);
    await here.sync(atSnapshot, 'now');
    expect(account.provisional).toBeNull();
    await account.setLabel(atSnapshot.payment.id, 'Has a row');
    expect(account.labelsWithoutRows()).toEqual([{ row: 'opening', text: 'My savings' }]);
    expect(account.summary()).toMatchObject({ total: String(30 * ADA), missingBefore: null, transactions: 5 });
  });
});

test('a provisional store never says that the chain lacks what lies before its snapshot', async () => {
  const { client, sync } = await open('archive');
  await sync(later);
  const old = atSnapshot.blocks[5];
  for (const ask of [
    () => client.transaction(atSnapshot.payment.id),
    () => client.block({ height: old.height }),
    () => client.block({ hash: old.hash }),
    () => client.block({ hash: atSnapshot.tip.hash }),
    () => client.search(`slot ${old.slot}`),
    () => client.search(old.hash),
  ]) {
    await expect(ask()).rejects.toMatchObject({ kind: 'input', message: expect.stringContaining('with the proof') });
  }
  expect(await client.block({ height: later.tip.height })).toMatchObject({ hash: later.tip.hash });
  expect(await client.block({ height: later.tip.height + 1 })).toBeNull();
  expect(await client.history(base(2).to_bech32())).toMatchObject({ missingBefore: atSnapshot.tip.slot + 1 });

  const before = { epochs: await client.epochs(), parameters: await client.parameters() };
  await sync(later, 'now');
  const whole = (await client.epochs()).at(-1);
  const counts = { blocks: later.blocks.length - atSnapshot.blocks.length, transactions: expect.any(Number) };
  expect(before.epochs).toEqual([{ ...whole, ...counts, fees: expect.any(String), partial: true }]);
  const { eras, ...parameters } = await client.parameters();
  expect(before.parameters).toEqual({ ...parameters, eras: eras.slice(0, 2) });
});
