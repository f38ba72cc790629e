// The published vectors. Addresses are put together by CSL, from the keys that the vault gives.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { bech32, hex } from '@scure/base';
import { wordlist } from '@scure/bip39/wordlists/english.js';
import sodium from 'libsodium-wrappers-sumo';
import { expect, test } from 'vitest';
import { KeyTree } from '../../workers/vault/key-tree.ts';
import { icarusKey, masterKey } from '../../workers/vault/master-key.ts';
import { dataPath, describeWithData, readJson, unpack } from '../support/data.js';

await sodium.ready;

const cip = (name) => readFileSync(join(unpack('wallet/cip-vectors.tar.zst'), `CIP-${name}.md`), 'utf8');
const block = (text, title) => text.match(new RegExp(`${title}.*\\s+\`\`\`\\s+(.+)`))?.[1];
const bytesOf = (text) => bech32.fromWords(bech32.decode(text, false).words);

function keyAt(master, role, index, account = 0) {
  const tree = new KeyTree(master);
  const { publicKey, chainCode } = tree.sign(account, { purpose: 1852, role, index }, new Uint8Array(32));
  const hash = CSL.PublicKey.from_bytes(publicKey).hash();
  return {
    publicKey,
    extended: new Uint8Array([...publicKey, ...chainCode]),
    credential: CSL.Credential.from_keyhash(hash),
  };
}

const textOf = (address) => address.to_address().to_bech32();

// CIP-3 has no vector for Trezor's 24 words. These addresses are from BTCRecover's tests and manual.
test.each([
  ['trezor', 'addr1q97tp64cz7ec7gx09a7caucf0drglwtane9v23f8g0w5yxj727mx0j8stldrvcuh6zh6dfkj407enp3hc39s338982xq5c0yaq'],
  ['ledger', 'addr1qyr2c43g33hgwzyufdd6fztpvn5uq5lwc74j0kuqr7gdrq5dgrztddqtl8qhw93ay8r3g8kw67xs097u6gdspyfcrx5qfv739l'],
])("24 words give a %s's address", (derivation, address) => {
  const phrase = `wood blame garbage one federal jaguar slogan movie thunder seed apology trigger
    spoon depth basket fine culture boil render special enforce dish middle antique`;
  const master = masterKey({ phrase, derivation });
  const [payment, stake] = [0, 2].map((role) => keyAt(master, role, 0).credential);
  expect(textOf(CSL.BaseAddress.new(1, payment, stake))).toBe(address);
});

describeWithData('the vectors', () => {
  test('of the word list', () => {
    expect(wordlist).toEqual(readFileSync(dataPath('wallet/bip39-english.txt'), 'utf8').trim().split('\n'));
  });

  test.each([
    ['icarus', 'Icarus', 2],
    ['trezor', 'Icarus', 2],
    ['ledger', 'Ledger_BitBox02', 3],
  ])('of CIP-3 for %s', (derivation, file, count) => {
    const vectors = cip(`0003-${file}`).split('<details>').slice(1);
    expect(vectors).toHaveLength(count);
    for (const vector of vectors) {
      const passphrase = vector.match(/(\w+) \(as utf8 bytes\)/)?.[1];
      const key = masterKey({ phrase: block(vector, 'recovery phrase'), derivation, passphrase });
      expect(hex.encode(key)).toBe(block(vector, 'master key'));
    }
  });

  test('of CIP-11', () => {
    const text = cip('0011');
    const stake = keyAt(masterKey({ phrase: block(text, 'recovery phrase') }), 2, 0);
    const expected = CSL.Bip32PrivateKey.from_hex(block(text, 'private key')).to_public();
    expect(stake.extended).toEqual(expected.as_bytes());
    expect(textOf(CSL.RewardAddress.new(1, stake.credential))).toBe(block(text, 'reward address'));
  });

  test("of CIP-19's payment key", () => {
    const master = masterKey({ phrase: 'test walk nut penalty hip pave soap entry language right filter choice' });
    const { publicKey, credential } = keyAt(master, 0, 0);
    expect(publicKey).toEqual(bytesOf(cip('0019').match(/addr_vk1\w+/)[0]));
    expect(cip('0019')).toContain(`type-06: ${textOf(CSL.EnterpriseAddress.new(1, credential))}`);
  });

  test.each([1, 2, 3, 4])('of CIP-105, number %i', (number) => {
    const text = cip(`0105-test-vector-${number}`);
    const master = masterKey({ phrase: text.match(/Mnemonic:\*\* `(.+)`/)[1] });
    const account = Number(text.match(/Account index:\*\* `(.+)`/)[1]) - 2 ** 31;
    for (const [prefix, role] of Object.entries({ drep: 3, cc_cold: 4, cc_hot: 5 })) {
      expect(keyAt(master, role, 0, account).extended).toEqual(bytesOf(text.match(`${prefix}_xvk1\\w+`)[0]));
    }
  });

  test('of cardano-addresses', () => {
    const root = unpack('wallet/cardano-addresses-golden.tar.zst');
    const folders = readdirSync(root);
    expect(folders).toHaveLength(6);
    for (const folder of folders) {
      const phrase = readFileSync(join(root, folder, 'mnemonic.txt'), 'utf8').trim();
      const golden = readFileSync(join(root, folder, 'addresses.txt'), 'utf8');
      const field = (name) => golden.match(`${name} =[\\s[]+"(\\w+)"`)[1];

      // One has nine words, too few to be accepted as a phrase, so its 96 bits go in directly.
      const bits = phrase.split(' ').reduce((all, word) => (all << 11n) | BigInt(wordlist.indexOf(word)), 0n);
      const short = phrase.split(' ').length === 9;
      const master = short ? icarusKey(hex.decode((bits >> 3n).toString(16)), '') : masterKey({ phrase });
      expect(master).toEqual(bytesOf(field('rootXPrv')));

      for (const account of [0, 1]) {
        const expected = CSL.Bip32PrivateKey.from_bytes(bytesOf(field(`accXPrv${account}`))).to_public();
        expect(bytesOf(new KeyTree(master).account(account).shelley)).toEqual(expected.as_bytes());
      }
      for (const index of [0, 1, 1442]) {
        const { extended, credential } = keyAt(master, 0, index);
        expect(extended).toEqual(bytesOf(field(`addrXPub${index}`)));
        expect(textOf(CSL.EnterpriseAddress.new(0, credential))).toBe(field(`paymentAddr${index}`));
        const base = CSL.BaseAddress.new(0, credential, keyAt(master, 2, 0).credential);
        expect(textOf(base)).toBe(field(`delegationAddr${index}Stake0`));
      }
    }
  });

  test("of preview's test wallet", () => {
    const { mnemonic, address_hex } = readJson(dataPath('wallet/preview-test-wallet.json'));
    const { credential } = keyAt(masterKey({ phrase: mnemonic }), 0, 0);
    expect(CSL.EnterpriseAddress.new(0, credential).to_address().to_hex()).toBe(address_hex);
  });
});
