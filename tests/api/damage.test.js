// `perdix api` with an emptied file among its wallets' records.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startDemo } from '../support/demo.js';
import { scratch } from '../support/scratch.js';
import { PASSWORD } from '../support/wallets.js';
import { startApi, until } from './running.js';

test('an emptied file is named, harms no other wallet, and gives way to a restore or a delete', async () => {
  const [demo, data] = [await startDemo({ behind: 1 }), scratch()];
  onTestFinished(demo.stop);
  const api = await startApi(demo, data, []);
  onTestFinished(api.stop);
  const create = (name, phrase) =>
    api.ask('POST', '/wallets', { name, mnemonic_sentence: phrase.split(' '), passphrase: PASSWORD });
  const listed = async () => (await api.get('/wallets')).map?.(({ name }) => name).sort();
  const { id } = (await create('Hurt', demo.phrase)).json;
  await create('Other', `${'abandon '.repeat(23)}art`);
  await until(async () => expect((await api.get(`/wallets/${id}`)).state.status).toBe('ready'));
  const [{ id: address }] = await api.get(`/wallets/${id}/addresses`);
  const payment = { payments: [{ address, amount: { quantity: 2_000_000, unit: 'lovelace' } }], passphrase: PASSWORD };
  const pay = () => api.ask('POST', `/wallets/${id}/transactions`, payment);

  const emptied = [];
  function empty(table) {
    const folder = join(data, 'wallets', table);
    const name = readdirSync(folder).find((file) => file.startsWith(id) && file.endsWith('.json'));
    writeFileSync(join(folder, name), '');
    emptied.push(join(folder, name));
    return emptied.at(-1);
  }

  for (const table of ['wallets', 'keys', 'payments', 'furthest']) {
    if (table === 'payments') expect((await pay()).status).toBe(202);
    const path = empty(table);
    expect(await listed()).toEqual(table === 'wallets' ? ['Other'] : ['Hurt', 'Other']);
    if (table !== 'furthest') expect((await pay()).json.message).toContain(path);
    expect((await create('Hurt', demo.phrase)).status).toBe(201);
    expect(await listed()).toEqual(['Hurt', 'Other']);
  }

  for (const table of ['wallets', 'keys']) empty(table);
  expect((await api.ask('DELETE', `/wallets/${id}`)).status).toBe(204);
  expect(readdirSync(join(data, 'wallets'), { recursive: true }).join()).not.toContain(id);
  expect(await api.refusal('GET', `/wallets/${id}`)).toBe('404 no_such_wallet');
  const { stderr } = await api.stop();
  for (const path of emptied) expect(stderr).toContain(path);
});
