// Whose the fee is when an account's outputs are spent together with others.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { expect, onTestFinished, test } from 'vitest';
import { phrasesOf } from '../../workers/wallet/movement.ts';
import * as site from '../dapp/site.js';
import { startDemo } from '../support/demo.js';
import { walletsOn } from '../support/wallets.js';
import { entropyOf, keyOf, PHRASE, rootOf } from '../vault/reference.js';

const { ADA, FEE, hashOf } = site;

test("with a script's output the fee is the account's, and with a stranger's it is shared", async () => {
  const demo = await startDemo();
  onTestFinished(demo.stop);
  const user = await walletsOn(demo);
  onTestFinished(user.close);
  const account = await user.restore(PHRASE);

  const [key, stranger] = [
    keyOf(rootOf(entropyOf(PHRASE)), 0, { purpose: 1852, role: 0, index: 0 }),
    rootOf(new Uint8Array(16)),
  ];
  const [own, foreign] = [key, stranger].map((it) => site.enterpriseAddress(hashOf(it)));
  const script = [0, hashOf(key)];
  const held = Uint8Array.of(0x70, ...CSL.NativeScript.from_hex(site.cbor(script)).hash().to_bytes());
  const coinAt = async (address) => ({ tx: (await demo.pay(site.textOf(address), 10n * ADA)).id, index: 0 });

  async function rowOfSpending(other, witnesses, ...keys) {
    const inputs = [await coinAt(own), await coinAt(other)];
    const unsigned = site.transaction({ inputs, outputs: [[own, 20n * ADA - FEE]], witnesses });
    await user.sync();
    await account.spending.send(site.assemble(unsigned, 'a0', key, ...keys), { sources: user.sources });
    await user.sync();
    return account.rows().rows.find(({ id }) => id === site.idOf(unsigned));
  }

  const withScript = await rowOfSpending(held, { 1: [script] });
  expect(withScript).toMatchObject({ net: '9600000', amount: '10000000', fee: '400000' });
  expect(phrasesOf(withScript)).toEqual([]);
  const withStranger = await rowOfSpending(foreign, {}, stranger);
  expect(withStranger).toMatchObject({ net: '9600000', amount: '9600000', fee: '0' });
  expect(phrasesOf(withStranger)).toEqual(['Shared with others']);
});
