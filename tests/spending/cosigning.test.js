// Signing by file on the demo network: witness files from a device, and a file that several wallets sign in turn.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { decode, encode } from 'cborg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { reviewFile } from '../../workers/dapp/review-file.ts';
import { signTransaction } from '../../workers/dapp/sign-transaction.ts';
import { addWitnesses } from '../../workers/signer/transaction-bytes.ts';
import { signerOf } from '../../workers/wallet/signer.ts';
import { readSigningFiles, transactionFile, witnessFiles } from '../../workers/wallet/spending/file.ts';
import * as site from '../dapp/site.js';
import { startDemo } from '../support/demo.js';
import { blake2b224 } from '../support/transactions.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { accountOf, entropyOf, keyOf, PHRASE, rootOf } from '../vault/reference.js';
import { strangerAddress } from './imagined.js';

const { ADA, FEE, bytes, hashOf, hexOf, textOf, transaction } = site;

const [ROOT, COLD] = [rootOf(entropyOf(PHRASE)), rootOf(new Uint8Array(16).fill(3))];
const first = (root, purpose = 1852) => keyOf(root, 0, { purpose, role: 0, index: 0 });
const BOB = strangerAddress('bob');

let demo, home, hot, watched, byron;

const blob = (text) => new Blob([text]);
const fileOf = (cbor) => blob(transactionFile(cbor, 'Conway', { signed: false }));
const witnessFile = (item) =>
  blob(JSON.stringify({ type: 'TxWitness ConwayEra', description: '', cborHex: hexOf(encode(item)) }));
const hashIn = (cbor) => CSL.TransactionHash.from_hex(site.idOf(cbor));
const keyWitness = (cbor, key) => decode(CSL.make_vkey_witness(hashIn(cbor), key.to_raw_key()).to_bytes());
const coSign = (review) =>
  signTransaction(review, { account: hot, signer: signerOf(hot, home.wallets.vault, PASSWORD) });

async function confirm(cbor, account) {
  const { id } = await account.spending.send(cbor, { sources: home.sources });
  await home.sync();
  expect(account.spending.sent().find((sent) => sent.id === id).state).toBe('confirmed');
}

beforeAll(async () => {
  demo = await startDemo();
  home = await walletsOn(demo);
  hot = await home.restore(PHRASE);
  const owner = [1852, 44].map((purpose) => accountOf(COLD, 0, purpose).to_public().to_bech32()).join('+');
  watched = await home.wallets.account((await home.wallets.watch({ name: 'Trezor', owner })).id);
  byron = CSL.ByronAddress.icarus_from_key(first(COLD, 44).to_public(), hot.parameters.magic);
  for (const address of [hot.freshAddress().address, watched.freshAddress().address, byron.to_address().to_hex()])
    await demo.pay(address, 20n * ADA);
  await home.sync();
});

afterAll(() => Promise.all([home?.close(), demo?.stop()]));

test('a watched wallet pays with a device’s witness files, in each form that the tools write', async () => {
  const { cbor } = await watched.spending.draft({ payments: [{ address: BOB, lovelace: `${30n * ADA}` }] });
  const key = keyWitness(cbor, first(COLD));
  const bootstrap = decode(CSL.make_icarus_bootstrap_witness(hashIn(cbor), byron, first(COLD, 44)).to_bytes());
  expect(await reviewFile(cbor, watched)).toMatchObject({ complete: false, signers: [], otherSigners: 2 });

  const half = await readSigningFiles([witnessFile([0, key]), fileOf(cbor)]);
  expect(await reviewFile(half, watched)).toMatchObject({ complete: false, otherSigners: 1 });
  const whole = await readSigningFiles([witnessFile([2, bootstrap])], half);
  for (const again of [key, [1, bootstrap], bootstrap])
    expect(await readSigningFiles([witnessFile(again)], whole)).toBe(whole);
  expect((await reviewFile(whole, watched)).complete).toBe(true);
  await confirm(whole, watched);
});

test('a witness or a copy of another transaction, and a file that holds no signature, are refused', async () => {
  const [one, other] = await Promise.all(
    [3n, 4n].map((ada) => hot.spending.draft({ payments: [{ address: BOB, lovelace: `${ada * ADA}` }] })),
  );
  await expect(readSigningFiles([witnessFile([0, keyWitness(other.cbor, first(ROOT))])], one.cbor)).rejects.toThrow(
    'does not sign this',
  );
  await expect(readSigningFiles([fileOf(one.cbor), fileOf(other.cbor)])).rejects.toThrow('different transactions');
  const stale = addWitnesses(one.cbor, hexOf(encode(new Map([[0, [keyWitness(other.cbor, first(ROOT))]]]))));
  await expect(readSigningFiles([fileOf(stale)], one.cbor)).rejects.toThrow('does not sign this');
  for (const item of [7, [0], [0, [bytes('00'), bytes('00')]]]) {
    await expect(readSigningFiles([witnessFile(item)], one.cbor)).rejects.toThrow('holds no signature');
  }
});

test('a wallet co-signs a shared script’s payment, sees what it releases, and its witness file is cardano-cli’s', async () => {
  const script = [
    1,
    [
      [0, hashOf(first(ROOT))],
      [0, hashOf(first(COLD))],
    ],
  ];
  const { id } = await demo.pay(textOf(Uint8Array.of(0x70, ...blake2b224(Buffer.of(0), encode(script)))), 9n * ADA);
  await home.sync();
  const outputs = [[CSL.Address.from_bech32(BOB).to_bytes(), 9n * ADA - FEE]];
  const cbor = transaction({ inputs: [{ tx: id, index: 0 }], outputs, witnesses: { 1: [script] } });

  const review = await reviewFile(cbor, hot);
  expect(review).toMatchObject({
    complete: false,
    signers: [{ forScript: true }],
    released: { lovelace: `${9n * ADA - FEE}` },
  });
  const witnesses = await coSign(review);
  expect(witnessFiles(witnesses, 'Conway').map((text) => JSON.parse(text))).toEqual([
    {
      type: 'TxWitness ConwayEra',
      description: 'Key Witness ShelleyEra',
      cborHex: hexOf(encode([0, keyWitness(cbor, first(ROOT))])),
    },
  ]);
  const ours = addWitnesses(cbor, witnesses);
  expect(await reviewFile(ours, hot)).toMatchObject({ complete: false, signers: [] });

  const whole = await readSigningFiles([fileOf(ours), fileOf(site.assemble(cbor, 'a0', first(COLD)))]);
  expect((await reviewFile(whole, hot)).complete).toBe(true);
  await confirm(whole, hot);
});

test('a file for another network is not signed, nor one that no signature could mend', async () => {
  const [coin] = hot.spending.available();
  const paying = (header, lovelace) =>
    transaction({ inputs: [coin], outputs: [[Uint8Array.of(header, ...hashOf(first(COLD))), lovelace]] });
  await expect(reviewFile(paying(0x61, BigInt(coin.lovelace) - FEE), hot)).rejects.toThrow('another network');
  await expect(reviewFile(paying(0x60, 99n * ADA), watched)).rejects.toMatchObject({ code: 'ruleBroken' });
});
