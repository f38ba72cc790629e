// The keys and addresses of Daedalus in the Byron era, against the vectors of cardano-crypto.js and of cardano-wallet.
import { base58, hex } from '@scure/base';
import sodium from 'libsodium-wrappers-sumo';
import { beforeAll, expect, test } from 'vitest';
import {
  childKey,
  DaedalusKeys,
  pathKeyOf,
  publicKeyOf,
  rootKey,
  signatureBy,
} from '../../workers/vault/daedalus-keys.ts';
import { daedalusEntropy, readDaedalusPhrase } from '../../workers/vault/daedalus-phrase.ts';
import { byronPayload } from '../../workers/wallet/byron-address.ts';
import { dataPath, describeWithData, readJson } from '../support/data.js';
import { entropyOf } from './reference.js';

const whole = (key) => [key.secret, publicKeyOf(key), key.chainCode].map(hex.encode).join('');

beforeAll(() => sodium.ready);

describeWithData('a Daedalus wallet of the Byron era', () => {
  const { 'cardano-crypto.js': sample, 'cardano-wallet-random': random } = readJson(
    dataPath('wallet/byron-random-and-paper.json'),
  );
  const root = () => rootKey(daedalusEntropy(sample.sampleWalletMnemonicV1));
  const paper = sample.samplePaperWalletMnemonic.split(' ');

  test('has its root key, its key for paths and its signatures', () => {
    expect(whole(root())).toBe(sample.sampleRootKeypairV1);
    expect(hex.encode(pathKeyOf(root()))).toBe(sample.sampleHdPassphrase);
    expect(hex.encode(signatureBy(root(), Buffer.from(sample.sampleMessage)))).toBe(sample.sampleRightSignature);
  });

  test('has its hardened and its plain children', () => {
    expect(whole(childKey(root(), 2 ** 31 + 1))).toBe(sample.sampleHardenedChildKeyMode1);
    expect(whole(childKey(root(), 1)).slice(128)).toBe(sample.sampleNonHardenedChildKeyMode1);
  });

  test.each(random.cases)('knows whether an address is its own (%#)', ({ address, account, index, ours }) => {
    const [keys, payload] = [new DaedalusKeys(daedalusEntropy(random.mnemonic)), byronPayload(hex.decode(address))];
    expect(Boolean(payload && keys.keyOf(payload))).toBe(ours);
    if (ours) expect(keys.pathOf(payload)).toEqual([account, index]);
  });

  test('does not take another wallet’s address, nor its own path under another key', () => {
    const keys = new DaedalusKeys(daedalusEntropy(random.mnemonic));
    const [ours, theirs] = [hex.decode(random.cases[0].address), base58.decode(sample.sampleV1Address)].map(
      byronPayload,
    );
    expect(keys.pathOf(theirs)).toBeUndefined();
    expect(keys.pathOf(byronPayload(base58.decode(sample.sampleV2Address)))).toBeUndefined();
    expect(keys.keyOf({ ...ours, root: theirs.root })).toBeUndefined();
  });

  test('is hidden in a paper wallet’s 27 words, however they are typed', () => {
    const expected = entropyOf(sample.sampleDecodedPaperWalletMnemonic);
    expect(daedalusEntropy(paper.join(' '))).toEqual(expected);
    expect(daedalusEntropy(paper.map((word, at) => `${at + 1}. ${word.slice(0, 4).toUpperCase()}`).join('\n'))).toEqual(
      expected,
    );
  });

  test('has a wrong word in either part of a paper wallet noticed, and a wrong count named', () => {
    for (const at of [3, 20]) expect(() => readDaedalusPhrase(paper.with(at, 'zoo').join(' '))).toThrow('checksum');
    expect(() => readDaedalusPhrase(sample.sampleWalletMnemonicV2)).toThrow('this one has 15');
  });
});
