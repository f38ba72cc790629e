// A wallet on the stand-in Ledger, on the demo network. The tests share it, and run in order.
import { dirname, join } from 'node:path';
import verifySignature from '@cardano-foundation/cardano-verify-datasignature';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { bech32 } from '@scure/base';
import { decode, Tagged } from 'cborg';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { answer } from '../../workers/dapp/answer.ts';
import { reviewFile } from '../../workers/dapp/review-file.ts';
import { reviewTransaction } from '../../workers/dapp/review.ts';
import { reviewData, signData } from '../../workers/dapp/sign-data.ts';
import { signTransaction } from '../../workers/dapp/sign-transaction.ts';
import { ledgerAccount } from '../../workers/wallet/ledger.ts';
import { ledgerSigner } from '../../workers/signer/ledger-signer.ts';
import { signerOf } from '../../workers/wallet/signer.ts';
import * as site from '../dapp/site.js';
import { strangerAddress } from '../spending/imagined.js';
import { readJson } from '../support/data.js';
import { startDemo } from '../support/demo.js';
import { APP_VERSIONS, LEDGER_PHRASE, StandInLedger } from '../support/ledger/device.js';
import { ledgerRoot } from '../support/ledger/keys.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { accountOf, keyOf, PHRASE, rootOf } from '../vault/reference.js';

const { ADA, FEE, baseAddress, bytes, hashOf, hexOf, textOf, transaction } = site;

const ROOT = ledgerRoot(LEDGER_PHRASE);
const key = (role, index, account = 0, purpose = 1852) => keyOf(ROOT, account, { purpose, role, index });
const own = (role, index, account = 0) => baseAddress(hashOf(key(role, index, account)), hashOf(key(2, 0, account)));
const [CHANGE, DREP, BOB] = [own(1, 0), hashOf(key(3, 0)), strangerAddress('bob')];
const ANCHOR = ['https://example.invalid/a.json', new Uint8Array(32).fill(7)];

let demo, home, wallet, account, ledger;

const connect = () => ledger.connect();
const signer = () => signerOf(account, home.wallets.vault, connect);
const payment = (lovelace = 3n * ADA, from = account) =>
  from.spending.draft({ payments: [{ address: BOB, lovelace: `${lovelace}` }] });
const richest = () => account.spending.available().reduce((a, b) => (BigInt(a.lovelace) > BigInt(b.lovelace) ? a : b));

function spending({ spare = 0n, ...rest } = {}, coin = richest()) {
  return transaction({ inputs: [coin], outputs: [[CHANGE, BigInt(coin.lovelace) - FEE + spare]], ...rest });
}

async function confirmed(cbor, from = account) {
  const { id } = await from.spending.send(cbor, { sources: home.sources });
  await home.sync();
  expect(from.spending.sent().find((sent) => sent.id === id).state).toBe('confirmed');
  return id;
}

const signAndConfirm = async (draft, from = account) =>
  confirmed((await from.spending.sign(draft, connect)).cbor, from);

async function confirmForSite(tx) {
  const witnesses = await signTransaction(await reviewTransaction([tx], account), { account, signer: signer() });
  const id = await answer('submitTx', [site.assemble(tx, witnesses)], { account, sources: home.sources });
  await home.sync();
  expect(account.transaction(id)).toMatchObject({ id: site.idOf(tx), valid: true });
}

beforeAll(async () => {
  demo = await startDemo();
  await demo.pay(textOf(own(0, 0)), 3000n * ADA);
  await demo.pay(textOf(own(0, 1)), 6n * ADA, { tokens: { pebble: 5 } });
  await demo.pay(textOf(own(0, 0, 3)), 4n * ADA);
  // The store keeps only its wallets' transactions. The browser's test has the other mode.
  home = await walletsOn(demo, { keeping: 'wallet' });
});

beforeEach(() => void (ledger = new StandInLedger()));

afterAll(() => Promise.all([home?.close(), demo?.stop()]));

describe('adding it', () => {
  test('takes one confirmation in version 7, saves only public keys, and finds the used accounts', async () => {
    [ledger.version] = APP_VERSIONS;
    wallet = await home.wallets.addLedger({ name: 'Cold', connect });
    expect(ledger.asked).toEqual([{ publicKeys: 20 }]);
    expect(wallet).toMatchObject({ keys: null, device: 'ledger', accounts: [{ index: 0 }, { index: 3 }] });
    const keys = wallet.accounts[1].owner.split('+').map((text) => hexOf(bech32.decodeToBytes(text, false).bytes));
    expect(keys).toEqual([1852, 44].map((purpose) => accountOf(ROOT, 3, purpose).to_public().to_hex()));
    account = await home.wallets.account(wallet.id);
    expect(account.summary().lovelace).toBe(`${3006n * ADA}`);
    await expect(home.wallets.addLedger({ name: 'Again', connect })).rejects.toMatchObject({ code: 'walletExists' });
    expect(await home.wallets.damaged()).toEqual([]);
  });

  test('adds an account from the same device only', async () => {
    await expect(home.wallets.addAccount(wallet.id, new StandInLedger(PHRASE).connect)).rejects.toMatchObject({
      code: 'deviceOtherSeed',
    });
    await expect(home.wallets.addAccount(wallet.id, PASSWORD)).rejects.toThrow('has no password');
    expect((await home.wallets.addAccount(wallet.id, connect)).accounts.map(({ index }) => index)).toEqual([0, 1, 3]);
  });

  test.each(APP_VERSIONS)('lets version %i show an address, which it derives itself', async (...version) => {
    ledger.version = version;
    await home.wallets.showOnLedger(account, account.freshAddress().address, connect);
    expect(ledger.asked).toEqual([{ address: hexOf(own(0, 2)) }]);
    await expect(home.wallets.showOnLedger(account, BOB, connect)).rejects.toThrow('not one of the account’s');
  });

  test('is carried by a backup, and signs after it', async () => {
    const other = await walletsOn(demo);
    onTestFinished(other.close);
    await other.wallets.restoreBackup((await home.wallets.backup(PASSWORD)).file, PASSWORD);
    expect(await other.wallets.list()).toEqual(await home.wallets.list());
    const copy = await other.wallets.account(wallet.id);
    const { cbor } = await copy.spending.sign(await payment(3n * ADA, copy), connect);
    expect((await copy.spending.check(cbor)).violation).toBeNull();
  });
});

describe('the network confirms', () => {
  test('a payment with a token and a message, and the device shows the payee but not the change', async () => {
    const [asset] = Object.keys(account.summary().assets);
    const payments = [{ address: BOB, lovelace: `${25n * ADA}`, assets: { [asset]: '2' } }];
    await signAndConfirm(await account.spending.draft({ payments, message: 'From the drawer' }));
    expect(ledger.asked).toMatchObject([{ mode: 'ordinary', outputs: [CSL.Address.from_bech32(BOB).to_hex()] }]);
    expect(await home.client.balance(BOB)).toMatchObject({ lovelace: `${25n * ADA}`, assets: { [asset]: '2' } });
  });

  test('a payment that version 7 signs', async () => {
    [ledger.version] = APP_VERSIONS;
    await signAndConfirm(await payment(6n * ADA));
  });

  test('a delegation of stake and vote', async () => {
    const [{ id: pool }] = await home.client.pools();
    await signAndConfirm(await account.spending.draft({ pool, drep: 'alwaysAbstain' }));
    expect(account.stake).toMatchObject({ registered: true, pool, drep: 'alwaysAbstain' });
  });

  test('a site’s script transaction, with collateral', async () => {
    const [coin, { policy, witnesses, integrity }] = [richest(), site.plutusMint('passes', demo.config)];
    const minted = site.tokens(policy, '01', 1n);
    const left = BigInt(coin.lovelace);
    const fields = { 9: minted, 11: integrity, 13: [site.inputOf(coin)], 16: [CHANGE, left - ADA], 17: ADA };
    const outputs = [
      [own(1, 1), [2n * ADA, minted]],
      [CHANGE, left - FEE - 2n * ADA],
    ];
    await confirmForSite(transaction({ inputs: [coin], outputs, fields, witnesses }));
    expect(ledger.asked).toMatchObject([{ mode: 'plutus', outputs: [] }]);
    expect(account.summary().assets[`${hexOf(policy)}.01`]).toBe('1');
  });

  test('a DRep’s registration and its vote, which the DRep key signs', async () => {
    const { drepDeposit, proposalDeposit } = deposits();
    const registration = [16, [0, DREP], drepDeposit, ANCHOR];
    await signAndConfirm({ cbor: spending({ spare: -drepDeposit, fields: { 4: [registration] } }) });

    // A Ledger cannot propose, so the same phrase in the vault does.
    await demo.pay(textOf(own(0, 2)), proposalDeposit + 10n * ADA);
    await home.sync();
    const proposal = [proposalDeposit, site.rewardAddress(hashOf(key(2, 0))), [6], ANCHOR];
    const coin = account.spending.available().find(({ address }) => address === textOf(own(0, 2)));
    const proposing = spending({ spare: -proposalDeposit, fields: { 20: [proposal] } }, coin);
    const action = await confirmed(site.assemble(proposing, 'a0', key(0, 2)));

    const votes = new Map([
      [
        [2, DREP],
        new Map([
          [
            [bytes(action), 0],
            [1, null],
          ],
        ]),
      ],
    ]);
    const { cbor } = await account.spending.sign({ cbor: spending({ fields: { 19: votes } }) }, connect);
    expect((await account.spending.check(cbor)).votes).toMatchObject([{ own: true }]);
    await confirmed(cbor);
    expect(ledger.asked.map(({ mode }) => mode)).toEqual(['ordinary', 'ordinary']);

    // The wallet's own drafts are in the form that the device takes.
    const anchor = { url: ANCHOR[0], hash: hexOf(ANCHOR[1]) };
    await signAndConfirm(await account.spending.draft({ vote: { action: `${action}#0`, choice: 'no', anchor } }));
    const voted = (await home.client.governanceActions()).find(({ id }) => id === `${action}#0`);
    expect(voted.votes.map(({ vote }) => vote)).toEqual(['no']);
    for (const asDRep of [{ change: 'update', anchor }, { change: 'retire' }, { change: 'register' }]) {
      await signAndConfirm(await account.spending.draft({ asDRep }));
      expect((await home.client.drepRegistration(hexOf(DREP)))?.anchor).toEqual(
        { update: anchor, register: null }[asDRep.change],
      );
    }
  });

  test('a pool’s registration that its operator pays for, and that the Ledger co-signs as an owner', async () => {
    const operator = rootOf(new Uint8Array(16).fill(4));
    const funds = site.enterpriseAddress(hashOf(operator));
    const { id } = await demo.pay(textOf(funds), 1000n * ADA);
    await home.sync();
    const owner = hashOf(key(2, 0));
    const terms = [
      ADA,
      340n * ADA,
      new Tagged(30, [1, 50]),
      site.rewardAddress(owner),
      [owner],
      [[0, 3001, null, bytes('0123456789abcdef'.repeat(2))]],
      ANCHOR,
    ];
    const cbor = transaction({
      inputs: [{ tx: id, index: 0 }],
      outputs: [[CHANGE, 1000n * ADA - BigInt(account.parameters.poolDeposit) - FEE]],
      fields: { 4: [[3, hashOf(operator), ANCHOR[1], ...terms]] },
    });
    const witnesses = await signTransaction(await reviewFile(cbor, account), { account, signer: signer() });
    await confirmed(site.assemble(cbor, witnesses, operator));
    expect(ledger.asked).toMatchObject([{ mode: 'owner' }]);
  });

  test('a payment from a later account’s Byron and Shelley addresses together', async () => {
    const byron = CSL.ByronAddress.icarus_from_key(key(0, 0, 3, 44).to_public(), account.parameters.magic);
    await demo.pay(byron.to_address().to_hex(), 5n * ADA);
    await home.sync();
    const later = await home.wallets.account(wallet.id, 3);
    await signAndConfirm(await payment(7n * ADA, later), later);
    expect(ledger.asked).toMatchObject([{ mode: 'plutus' }]);
  });
});

describe.each(APP_VERSIONS)('a message in version %i', (...version) => {
  beforeEach(() => void (ledger.version = version));

  const sign = (who, text) => signData(reviewData([who, hexOf(Buffer.from(text))], account), signer());

  test.each([
    ['a base address', own(0, 0)],
    ['a stake address', site.rewardAddress(hashOf(key(2, 0)))],
  ])('is signed for %s', async (_, address) => {
    const { signature, key } = await sign(hexOf(address), 'Log in to example');
    expect(verifySignature(signature, key, 'Log in to example', textOf(address))).toBe(true);
  });

  test('is signed for the DRep', async () => {
    const { signature, key: coseKey } = await sign(hexOf(DREP), 'é');
    expect(verifySignature(signature, coseKey, 'é')).toBe(true);
    expect(decode(bytes(coseKey), { useMaps: true }).get(-2)).toEqual(key(3, 0).to_public().to_raw_key().as_bytes());
  });

  test.each([
    ['z'.repeat(198), false],
    ['z'.repeat(199), true],
    [`${'z'.repeat(98)}\n`, false],
    [`${'z'.repeat(99)}\n`, true],
    ['a long one '.repeat(70), true],
  ])('is signed by its hash only if the device cannot show it whole (%#)', async (text, hashed) => {
    const { signature, key } = await sign(hexOf(own(0, 0)), text);
    expect(decode(bytes(signature))[1]).toEqual({ hashed });
    expect(verifySignature(signature, key, text)).toBe(true);
  });
});

describe('nothing is signed or sent', () => {
  test.each([
    ['a wrong hash', { fault: 'hash' }, 'deviceFault', /another transaction/],
    ['a wrong signature', { fault: 'signature' }, 'deviceFault', /does not verify/],
    ['a device that is locked', { refusal: 0x5515 }, 'deviceLocked', /PIN/],
    ['an app that is locked', { refusal: 0x6e11 }, 'deviceLocked', /PIN/],
    ['no open app', { refusal: 0x6e01 }, 'deviceWrongApp', /not open/],
    ['another app', { refusal: 0x6e00 }, 'deviceWrongApp', /not open/],
    ['an old app', { version: [6, 1, 2] }, 'deviceAppVersion', /6\.1\.2, and this needs 7\.0/],
    ['an app that is too new', { version: [9, 0, 0] }, 'deviceAppVersion', /Update Perdix/],
    ['another seed', { keys: new StandInLedger(PHRASE).keys }, 'deviceOtherSeed', /other keys/],
    ['a rejection', { user: 'reject' }, 'deviceRejected', /rejected/],
    ['a rejection in version 7', { user: 'reject', version: [7, 2, 1] }, 'deviceRejected', /rejected/],
    ['a question that still waits', { refusal: 0x6980 }, 'deviceBusy', /earlier question/],
    ['a pulled cable', { user: 'unplug' }, 'deviceUnplugged', /disconnected/],
    ['an unknown status', { refusal: 0x6f42 }, 'deviceFault', /0x6f42/],
  ])('after %s', async (_, state, code, message) => {
    Object.assign(ledger, state);
    const failure = { code, message: expect.stringMatching(message) };
    await expect(account.spending.sign(await payment(), connect)).rejects.toMatchObject(failure);
    expect(ledger.openLines).toBe(0);
  });

  test.each(APP_VERSIONS)('after version %i denies it, which is not taken for a locked device', async (...version) => {
    ledger.version = version;
    const elsewhere = spending({ outputs: [[Uint8Array.of(0x61, ...DREP), ADA]] });
    await expect(account.spending.sign({ cbor: elsewhere }, connect)).rejects.toMatchObject({
      code: 'deviceCannotSign',
      details: { status: version[0] === 8 ? '0x6982' : '0x6e10' },
    });
  });

  test('after a wrong signature of a message, or with an app that signs none', async () => {
    const sign = () => signData(reviewData([hexOf(own(0, 0)), '00'], account), signer());
    ledger.fault = 'signature';
    await expect(sign()).rejects.toThrow('does not verify');
    ledger.version = [7, 0, 2];
    await expect(sign()).rejects.toThrow('needs 7.1');
  });

  const vote = (index) => [
    [new Uint8Array(32), index],
    [1, null],
  ];
  const withFields = (fields) => () => spending({ fields });

  test.each([
    ['proposes', withFields({ 20: [[1, site.rewardAddress(DREP), [6], ANCHOR]] })],
    ['several votes', withFields({ 19: new Map([[[2, DREP], new Map([vote(0), vote(1)])]]) })],
    ['combines several steps', withFields({ 4: [[10, [0, DREP], DREP, [2]]] })],
    ['retires a pool', withFields({ 4: [[4, DREP, 9]] })],
    ['a link in it has a space', withFields({ 4: [[18, [0, DREP], ['a b', ANCHOR[1]]]] })],
    ['some of its sets have the tag', withFields({ 14: new Tagged(258, [DREP]) })],
    ['an empty list', withFields({ 4: [] })],
    ['empty list of tokens', () => spending({ outputs: [[CHANGE, [ADA, new Map()]]] })],
    ['returns collateral to a script', withFields({ 16: [Uint8Array.of(0x70, ...DREP), ADA] })],
    ['not canonical', () => spending().replace('021a00061a80', '021b0000000000061a80')],
    ['not canonical', () => spending().replace(/^84a3(.*)(021a00061a80)/, '84a3$2$1')],
    ['not canonical', () => spending().replace(/^84a3(.*021a00061a80)/, '84bf$1ff')],
  ])('and the device is not asked, where "%s"', async (reason, build) => {
    const signing = ledgerSigner(ledgerAccount(account), connect).signTransactions([
      { cbor: build(), paths: [richest().key] },
    ]);
    await expect(signing).rejects.toMatchObject({ code: 'deviceCannotSign', message: expect.stringContaining(reason) });
    expect(ledger.apdus).toBe(0);
  });

  test('for a site whose transaction the device cannot write, and its review says why', async () => {
    const review = await reviewTransaction([spending().replace('021a00061a80', '021b0000000000061a80')], account);
    expect(review.objection).toMatch(/CIP-21/);
  });
});

test('a request that was cut short does not spoil the next', async () => {
  [ledger.version] = APP_VERSIONS;
  const path = [3, 0x80, 0, 7, 0x3c, 0x80, 0, 7, 0x17, 0x80, 0, 0, 0];
  await ledger.exchange([0xd7, 0x10, 0, 0, 17, ...path, 0, 0, 0, 2]);
  await signAndConfirm(await payment(4n * ADA));
});

function deposits() {
  const genesis = readJson(join(dirname(demo.config), readJson(demo.config).ConwayGenesisFile));
  return { drepDeposit: BigInt(genesis.dRepDeposit), proposalDeposit: BigInt(genesis.govActionDeposit) };
}
