// The signing prompts, as the built extension shows them to the demo's wallet.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { encode, Tagged } from 'cborg';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { readPoolId } from '../../workers/wallet/delegate-ids.ts';
import { gateTo } from '../spending/gate.js';
import { strangerAddress } from '../spending/imagined.js';
import { startDemo } from '../support/demo.js';
import { Extension, Site } from '../support/extension.js';
import { lookalikeOf } from '../support/lookalike.js';
import { scratch } from '../support/scratch.js';
import { listen } from '../support/server.js';
import { faultsOn } from '../web/audit.js';
import { SOON } from '../web/visitor.js';
import * as tx from './site.js';

const { ADA, FEE, bytes, hexOf } = tx;

let demo, gate, host, extension, visitor, site, change, stake, coin, signed;

const ask = (...call) => extension.prompt(() => site.call(...call));

beforeAll(async () => {
  const blank = listen((_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('A site'));
  [demo, host, extension] = await Promise.all([startDemo(), blank, Extension.launch(scratch())]);
  gate = await gateTo(demo);
  visitor = await extension.open('index.html');
  await visitor.choose('Demo');
  await visitor.type('The demo’s address', gate.url);
  await visitor.press('Open the demo');
  await visitor.reaches('Demo wallet');
  await visitor.sees('Synced with sources');
  site = await Site.at(extension.browser, host.url);
  await (await extension.prompt(() => site.enable())).answer('Connect');

  change = bytes((await site.call('getChangeAddress')).result);
  stake = change.slice(29);
  const utxo = CSL.TransactionUnspentOutput.from_hex((await site.call('getCollateral')).result[0]);
  const lovelace = BigInt(utxo.output().amount().coin().to_str());
  coin = { tx: utxo.input().transaction_id().to_hex(), index: utxo.input().index(), lovelace };
});
afterEach(() => expect(extension.faults).toEqual([]));
afterAll(() => Promise.all([extension?.browser.close(), gate?.stop(), demo?.stop(), host?.stop()]));

test('shows all that a transaction does, and signs only for the right password', async () => {
  const { policy, witnesses, integrity } = tx.plutusMint('passes', demo.config);
  const minted = tx.tokens(policy, hexOf('<b>Gift</b>'), 5);
  const outputs = [
    [tx.baseAddress(new Uint8Array(28), stake), 2n * ADA],
    [change, [coin.lovelace - 2n * ADA - FEE, minted]],
  ];
  const collateral = { 13: [tx.inputOf(coin)], 16: [change, coin.lovelace - ADA] };
  const fields = { 4: [[9, [0, stake], [3]]], 9: minted, 11: integrity, ...collateral };
  signed = { cbor: tx.transaction({ inputs: [coin], outputs, fields, witnesses }), change: outputs[1] };
  const prompt = await ask('signTx', signed.cbor);

  const effect = await prompt.card('Change to your balance').innerText();
  expect(effect).toMatch(/−2\.400000.*<b>Gift<\/b>.*Goes to others\s+2\.0.*if a script fails\s+1\.0/s);
  for (const text of ['It pays an address that only looks like yours', 'Always votes no confidence', 'Plutus V3'])
    await prompt.sees(text);
  await prompt.sees('it breaks none of the ledger’s rules');
  expect(await prompt.violations()).toEqual([]);

  await prompt.type('Spending password', 'not the password');
  await prompt.press('Sign');
  await prompt.sees('The password is wrong.');
  await prompt.type('Spending password', demo.password);
  const { result } = await prompt.answer('Sign');
  expect(CSL.TransactionWitnessSet.from_hex(result).vkeys().len()).toBe(2);
});

test('gives no amount for an unknown input, and wants a tick before it signs', async () => {
  const inputs = [coin, { tx: 'ab'.repeat(32), index: 0 }];
  const prompt = await ask('signTx', tx.transaction({ inputs, outputs: [[change, 500n * ADA]] }), true);
  await prompt.sees('Perdix cannot tell what this would cost you');
  expect(await prompt.card('Change to your balance').innerText()).toMatch(/Unknown\s+Fee\s+0\.400000 \w+$/);
  expect(await prompt.violations()).toEqual([]);

  await prompt.type('Spending password', demo.password);
  await prompt.press('Sign');
  expect(await prompt.page.getByRole('checkbox').evaluate((box) => box === document.activeElement)).toBe(true);
  expect(await prompt.answer('Decline')).toMatchObject({ error: { code: 2 } });
});

test('signs a chain in one prompt, where Mesh looks for it, and shows a datum as text', async () => {
  const datum = new Tagged(24, encode(new Tagged(121, [Buffer.from('<i>order</i>'), 7])));
  const order = tx.map({ 0: tx.enterpriseAddress(new Uint8Array(28).fill(2)), 1: 2n * ADA, 2: [1, datum] });
  const left = coin.lovelace - 2n * ADA - FEE;
  const first = tx.transaction({ inputs: [coin], outputs: [[change, left], order] });
  const second = tx.transaction({ inputs: [{ tx: tx.idOf(first), index: 0 }], outputs: [[change, left - FEE]] });
  const prompt = await ask('experimental.signTxs', [{ cbor: first }, { cbor: second, partialSign: false }]);
  expect(await prompt.card('all together').innerText()).toMatch(/−2\.800000.*Your fees, included\s+0\.8/s);
  await prompt.page.getByText('Transaction 1 of 2').click();
  await prompt.page.locator('summary', { hasText: /^Datum/ }).click();
  expect(await prompt.page.locator('pre').textContent()).toBe('Constr 0 [\n  b"<i>order</i>",\n  7\n]');
  expect(await faultsOn(prompt, 'prompt-batch')).toEqual([]);
  await prompt.type('Spending password', demo.password);
  const { result } = await prompt.answer('Sign');
  const verifies = (set, index) => {
    const witness = CSL.TransactionWitnessSet.from_hex(set).vkeys().get(0);
    return witness
      .vkey()
      .public_key()
      .verify(bytes(tx.idOf([first, second][index])), witness.signature());
  };
  expect(result.map(verifies)).toEqual([true, true]);

  await site.enable({ extensions: [{ cip: 103 }] });
  expect(await site.call('getExtensions')).toEqual({ result: [{ cip: 103 }] });
  expect(await site.call('cip103.submitTxs', [first])).toEqual({ error: [{ code: 2, info: expect.any(String) }] });
});

test('shows a vote and a proposal, with their anchors as text', async () => {
  const anchor = (name) => [`https://example.invalid/<b>${name}</b>`, new Uint8Array(32).fill(7)];
  const votes = new Map([
    [
      [2, new Uint8Array(28).fill(3)],
      new Map([
        [
          [bytes(coin.tx), 0],
          [1, anchor('reasons')],
        ],
      ]),
    ],
  ]);
  const fields = { 19: votes, 20: [[1000n * ADA, tx.rewardAddress(stake), [6], anchor('plan')]] };
  const cbor = tx.transaction({ inputs: [coin], outputs: [[change, coin.lovelace - FEE]], fields });
  const prompt = await ask('signTx', cbor, true);
  expect(await prompt.card('Staking and governance').innerText()).toMatch(
    /Vote yes.*<b>reasons<\/b>.*Record opinions.*<b>plan<\/b>.*returned to you\s+1,000\./s,
  );
  expect(await faultsOn(prompt, 'prompt-governance')).toEqual([]);
  await prompt.answer('Decline');
});

test('warns of data that looks like a hash', async () => {
  const prompt = await ask('signData', hexOf(change), coin.tx);
  await prompt.sees('This looks like a hash');
  expect(await prompt.card('Data, in hex').innerText()).toContain(coin.tx);
  await prompt.page.getByRole('checkbox').check();
  await prompt.type('Spending password', demo.password);
  expect((await prompt.answer('Sign')).result.signature).toContain(coin.tx);
});

test('shows a message in Persian with an emoji as text, and spells out what would reorder one', async () => {
  const message = '⚠\ufe0f می\u200cخواهم وارد شوم';
  let prompt = await ask('signData', hexOf(change), hexOf(message));
  expect(await prompt.page.locator('pre').textContent()).toBe(message);
  await prompt.type('Spending password', demo.password);
  await prompt.answer('Sign');

  prompt = await ask('signData', hexOf(change), hexOf('Pay \u202eecila'));
  expect(await prompt.page.locator('pre').textContent()).toBe('Pay ⟨U+202E⟩ecila');
  await prompt.sees('The message has invisible characters');
  await prompt.answer('Decline');
});

test('names a pool and a contact, and wants a tick to pay what only looks like that contact', async () => {
  const alice = strangerAddress('alice');
  await visitor.turnTo('Send');
  await visitor.type('Address', alice);
  await visitor.press('Save to the address book');
  await visitor.type('Name', 'Aunt Alice');
  await visitor.press('Save');
  await visitor.sees('from your address book');
  await visitor.search('COVEY');
  await visitor.page.getByRole('link', { name: 'Covey Pool' }).first().click();
  await visitor.page.waitForURL(/pool1/);
  const pool = bytes(readPoolId(/pool1\w+/.exec(visitor.page.url())[0]).hash);

  function paying(address) {
    const outputs = [
      [CSL.Address.from_bech32(address).to_bytes(), 2n * ADA],
      [change, coin.lovelace - 2n * ADA - FEE],
    ];
    return tx.transaction({ inputs: [coin], outputs, fields: { 4: [[2, [0, stake], pool]] } });
  }
  let prompt = await ask('signTx', paying(alice));
  await prompt.sees('Covey Pool');
  expect(await prompt.card('Paid to').innerText()).toContain('Aunt Alice');
  expect(await prompt.page.getByRole('checkbox').count()).toBe(0);
  await prompt.type('Spending password', demo.password);
  await prompt.answer('Sign');

  const forged = paying(lookalikeOf(alice));
  prompt = await ask('experimental.signTxs', [{ cbor: forged }]);
  await prompt.sees('It pays an address that only looks like one you know');
  await prompt.page.getByText('Transaction 1 of 1').click();
  await prompt.sees('looks like that of “Aunt Alice”, but is another');
  expect(await faultsOn(prompt, 'prompt-lookalike')).toEqual([]);
  await prompt.page.getByRole('checkbox').check();
  await prompt.type('Spending password', demo.password);
  await prompt.answer('Sign');
});

test('offers collateral to an account that has none, on connecting and when a site finds none', async () => {
  await visitor.createWallet({ name: 'Savings', password: demo.password });
  await demo.pay(await visitor.freshAddress(), 400n * ADA);
  const other = await Site.at(extension.browser, host.url.replace('127.0.0.1', 'localhost'));
  const connecting = await extension.prompt(() => other.enable());
  await connecting.page.getByRole('combobox').selectOption('Savings');
  await connecting.sees('This account has no collateral');
  await connecting.answer('Connect');
  await expect.poll(async () => (await other.call('getUtxos')).result, SOON).toHaveLength(1);

  const opened = extension.browser.waitForEvent('page');
  expect([await other.call('getCollateral'), await other.call('getCollateral')]).toEqual(
    Array(2).fill({ result: null }),
  );
  const offer = extension.visit(await opened);
  await offer.reaches('This site wants collateral');
  expect(await faultsOn(offer, 'prompt-collateral')).toEqual([]);
  // The open offer does not hold up a request to sign.
  const { result: address } = await other.call('getChangeAddress');
  await (await extension.prompt(() => other.call('signData', address, '6869'))).answer('Decline');
  await offer.press('Set collateral aside');
  await offer.type('Spending password', demo.password);
  await offer.press('Sign and send');
  await expect.poll(async () => (await other.call('getCollateral')).result, SOON).toHaveLength(1);
  const [kept] = (await other.call('getCollateral')).result;
  expect(CSL.TransactionUnspentOutput.from_hex(kept).output().amount().coin().to_str()).toBe('5000000');
  await Promise.all([offer.page.close(), other.page.close()]);
});

test("joins the lines of a transaction's long message without a space", async () => {
  const address = tx.textOf(change);
  const metadata = tx.cbor(new Map([[674, { msg: [address.slice(0, 64), address.slice(64)] }]]));
  const fields = { 7: CSL.hash_auxiliary_data(CSL.AuxiliaryData.from_hex(metadata)).to_bytes() };
  const bare = tx.transaction({ inputs: [coin], outputs: [[change, coin.lovelace - FEE]], fields });
  const prompt = await ask('signTx', bare.replace(/f6$/, metadata));
  expect(await prompt.card('Signing').innerText()).toContain(address);
  await prompt.answer('Decline');
});

test('does not say that others pay the fee of a script spend that only the wallet signs', async () => {
  const script = [0, stake];
  const held = Uint8Array.of(0x70, ...CSL.NativeScript.from_hex(tx.cbor(script)).hash().to_bytes());
  const input = { tx: (await demo.pay(tx.textOf(held), 10n * ADA)).id, index: 0 };
  // The wallet has the script's output once it has this later payment.
  const { id } = await demo.pay(tx.textOf(change), 3n * ADA);
  await expect.poll(async () => (await site.call('getUtxos')).result.join(), SOON).toContain(id);

  const spend = { inputs: [input], outputs: [[change, 10n * ADA - FEE]], witnesses: { 1: [script] } };
  const prompt = await ask('signTx', tx.transaction(spend));
  const effect = await prompt.card('Change to your balance').innerText();
  await prompt.type('Spending password', demo.password);
  await prompt.answer('Sign');
  expect(effect).not.toContain('others');
  expect(effect).toMatch(/\+9\.600000.*Fee, taken from the script’s funds\s+0\.4/s);
});

test('knows the change of a transaction that the site had signed and has not submitted', async () => {
  const [, [lovelace, minted]] = signed.change;
  const inputs = [{ tx: tx.idOf(signed.cbor), index: 1 }];
  const prompt = await ask('signTx', tx.transaction({ inputs, outputs: [[change, [lovelace - FEE, minted]]] }));
  expect(await prompt.card('Change to your balance').innerText()).toMatch(/−0\.400000/);
  await prompt.answer('Decline');
});

test('warns of a payment that an earlier transaction could still make, and wants a tick', async () => {
  const { id } = await demo.pay(tx.textOf(change), 7n * ADA);
  await expect.poll(async () => (await site.call('getUtxos')).result.join(), SOON).toContain(id);
  const payee = tx.enterpriseAddress(new Uint8Array(28).fill(1));
  const paying = (input, lovelace, fields) => {
    const outputs = [
      [payee, lovelace],
      [change, input.lovelace - lovelace - FEE],
    ];
    return tx.transaction({ inputs: [input], outputs, fields });
  };
  const first = paying(coin, 2n * ADA);
  let prompt = await ask('signTx', first);
  await prompt.type('Spending password', demo.password);
  const witnesses = (await prompt.answer('Sign')).result;
  gate.mode = 'refusing';
  expect((await site.call('submitTx', tx.assemble(first, witnesses))).result).toBe(tx.idOf(first));

  const other = { tx: id, index: 0, lovelace: 7n * ADA };
  prompt = await ask('signTx', paying(other, 2n * ADA));
  await prompt.sees('This may pay twice');
  await prompt.type('Spending password', demo.password);
  await prompt.press('Sign');
  expect(await prompt.page.getByRole('checkbox').evaluate((box) => box === document.activeElement)).toBe(true);
  await prompt.answer('Decline');

  // Neither another amount nor a transaction that spends the same output can make the payment twice.
  for (const harmless of [paying(other, 3n * ADA), paying(coin, 2n * ADA, { 3: 2 ** 31 })]) {
    prompt = await ask('signTx', harmless);
    await prompt.sees('it breaks none of the ledger’s rules');
    expect([
      await prompt.page.getByText('This may pay twice').count(),
      await prompt.page.getByRole('checkbox').count(),
    ]).toEqual([0, 0]);
    await prompt.answer('Decline');
  }
});
