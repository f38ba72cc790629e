import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as csl from '@emurgo/cardano-serialization-lib-nodejs';
import { describe, expect, test } from 'vitest';
import { addressText, parseAddress, readAddress } from '../../workers/wallet/address';
import { byronPayload } from '../../workers/wallet/byron-address';
import { readDRepId, readPoolId } from '../../workers/wallet/delegate-ids';
import { adaText, readAda, readQuantity } from '../../workers/wallet/typed-amount';
import { describeWithData, readJson, unpack } from '../support/data.js';

const MAINNET = { networkId: 1, magic: 764824073 };
const TESTNET = { networkId: 0, magic: 2 };

const root = csl.Bip32PrivateKey.from_bip39_entropy(new Uint8Array(16).fill(7), new Uint8Array());
const keyHash = root.to_public().to_raw_key().hash();
const credential = csl.Credential.from_keyhash(keyHash);
const base = (networkId) => csl.BaseAddress.new(networkId, credential, credential).to_address().to_bech32();
const byron = (magic) => csl.ByronAddress.icarus_from_key(root.to_public(), magic);

function failure(read) {
  try {
    read();
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
  return 'accepted';
}

describe('a pasted address', () => {
  const address = base(0);

  test.each([
    ['capitals', address.toUpperCase()],
    ['a first capital', `A${address.slice(1)}`],
    ['line breaks', `\n${address.slice(0, 40)}\r\n${address.slice(40)}\n`],
    ['odd spaces', `\u00a0${address.slice(0, 9)}\u200b\u2009${address.slice(9, 50)}\u00ad${address.slice(50)}\ufeff`],
    ['quotes', `“${address}”,`],
    ['numbering', ` 12. "${address}"`],
    ['a bullet', `• <${address}>`],
    ['a link', `WEB+CARDANO:${address}`],
  ])('survives %s', (_, text) => {
    expect(readAddress(text, TESTNET)).toMatchObject({ address, kind: 'base', payment: { hash: keyHash.to_hex() } });
  });

  test("gives a link's amount, and refuses one that is unclear", () => {
    expect(readAddress(`web+cardano:${address}?amount=1.234`, TESTNET).lovelace).toBe('1234000');
    expect(readAddress(address, TESTNET).lovelace).toBeUndefined();
    for (const query of ['amount=1,5', 'amount=1&amount=2', 'amount=-1', 'amount=0.0000001']) {
      expect(failure(() => readAddress(`web+cardano:${address}?${query}`, TESTNET))).toMatch(/link's amount/);
    }
  });

  test('may be a Byron one, with the attributes that its witness needs', () => {
    for (const network of [MAINNET, TESTNET]) {
      const expected = byron(network.magic);
      const read = readAddress(`1) ${expected.to_base58()}\n`, network);
      expect(read).toMatchObject({ kind: 'byron', address: expected.to_base58(), bytes: expected.to_bytes() });
      expect(byronPayload(read.bytes).attributes).toEqual(expected.attributes());
    }
  });

  const swapped = (text, at) => text.slice(0, at) + (text[at] === 'q' ? 'p' : 'q') + text.slice(at + 1);
  test.each([
    [swapped(address, 30), /^badAddress.*checksum/],
    [address.slice(0, -1), /^badAddress.*checksum/],
    [`${address.slice(0, 20)}…${address.slice(-8)}`, /abbreviated/],
    [`${address}b`, /character/],
    [swapped(byron(2).to_base58(), 30), /^badAddress.*checksum/],
    [byron(MAINNET.magic).to_base58().toLowerCase(), /wrong case/],
    [base(1), /^wrongNetwork.*for mainnet/],
    [byron(MAINNET.magic).to_base58(), /^wrongNetwork.*for mainnet/],
    [byron(1).to_base58(), /^wrongNetwork.*another test network/],
    [csl.Address.from_bech32(base(1)).to_bech32('addr_test'), /prefix/],
    [csl.RewardAddress.new(0, credential).to_address().to_bech32(), /stake address/],
    [root.to_public().to_bech32(), /public key/],
    [keyHash.to_bech32('pool'), /pool id/],
    [' \u200b', /Enter an address/],
    ['hello', /not a Cardano address/],
    ['2'.repeat(100_000), /too long/],
  ])('is refused with its fault named (%#)', (text, fault) => {
    expect(failure(() => readAddress(text, TESTNET))).toMatch(fault);
  });

  test('is never repeated if it is a secret', () => {
    const phrase = Array.from({ length: 24 }, (_, at) => `${at + 1}. solution`).join('\n');
    const secrets = [root.to_bech32(), root.to_raw_key().to_bech32(), phrase, 'solution '.repeat(12)];
    for (const read of [parseAddress, readPoolId, readDRepId]) {
      for (const secret of secrets) {
        const message = failure(() => read(secret));
        expect(message).toMatch(/never share/);
        expect(message).not.toContain(secret.slice(-8).trim());
      }
    }
  });
});

describeWithData('the published vectors', () => {
  const cip = (name) => readFileSync(join(unpack('wallet/cip-vectors.tar.zst'), `CIP-${name}.md`), 'utf8');

  test('of CIP-19', () => {
    const vectors = [...cip('0019').matchAll(/type-(\d+): (\S+)/g)];
    expect(vectors).toHaveLength(20);
    for (const [, digits, text] of vectors) {
      const type = Number(digits);
      const parsed = parseAddress(text);
      expect(parsed.kind).toBe({ 4: 'pointer', 6: 'enterprise', 14: 'stake' }[type & ~1] ?? 'base');
      expect(parsed.networkId).toBe(text.includes('_test') ? 0 : 1);
      expect((parsed.payment ?? parsed.stake).script).toBe(type % 2 === 1);
      if (type < 4) expect(parsed.stake.script).toBe(type >= 2);
      if (parsed.kind === 'pointer') expect(parsed.pointer).toEqual({ slot: 2498243, transaction: 27, certificate: 3 });
      expect(addressText(parsed.bytes)).toBe(text);
    }
  });

  test('of CIP-105 and CIP-129', () => {
    for (const number of [1, 2, 3, 4]) {
      const text = cip(`0105-test-vector-${number}`);
      const pairs = [...text.matchAll(/Hex: `(\w+)`\s+Bech32: `(drep(?:_vkh|_script)?1\w+)`/g)];
      expect(pairs).toHaveLength(7);
      for (const [, digits, id] of pairs) {
        const hash = digits.slice(-56);
        const [, headed, usual] = pairs.find(([, other]) => other.length === 58 && other.endsWith(hash));
        expect(readDRepId(id)).toEqual({ id: usual, credential: { hash, script: headed.startsWith('23') } });
        expect(readDRepId(headed).id).toBe(usual);
      }
    }
    const [hot, , drep] = [...cip('0129').matchAll(/Identifier - `(\w+)`\s+Bech32 - `(\w+)`/g)];
    expect(readDRepId(drep[1]).id).toBe(drep[2]);
    expect(failure(() => readDRepId(hot[1]))).toMatch(/other than a DRep/);
    expect(failure(() => readDRepId(hot[2]))).toMatch(/not a DRep id/);
  });

  test('of cardano-addresses', () => {
    const folder = unpack('wallet/cardano-addresses-golden.tar.zst');
    let compared = 0;
    for (const wallet of readdirSync(folder)) {
      const listing = readFileSync(join(folder, wallet, 'addresses.txt'), 'utf8');
      for (const [name, inspections] of Object.entries(readJson(join(folder, wallet, 'inspects.json')))) {
        if (!Array.isArray(inspections)) continue;
        const texts = new RegExp(`, ${name} =\\s+\\[([^\\]]+)`).exec(listing)[1].match(/addr\w+/g);
        for (const [at, expected] of inspections.entries()) {
          const { networkId, payment, stake, pointer, bytes } = parseAddress(texts[at]);
          expect([bytes[0] >> 4, networkId]).toEqual([expected.address_type, expected.network_tag]);
          expect([payment.hash, stake?.hash]).toEqual([expected.spending_key_hash, expected.stake_key_hash]);
          expect(pointer?.slot).toBe(expected.pointer?.slot_num);
          compared++;
        }
      }
    }
    expect(compared).toBe(198);
  });
});

test('a pool id is read from Bech32 or hex', () => {
  const expected = { id: keyHash.to_bech32('pool'), hash: keyHash.to_hex() };
  expect(readPoolId(` ${expected.id.toUpperCase()}\n`)).toEqual(expected);
  expect(readPoolId(expected.hash.toUpperCase())).toEqual(expected);
  expect(failure(() => readPoolId(expected.hash.slice(2)))).toMatch(/wrong length/);
  expect(failure(() => readPoolId(expected.id.slice(0, -1)))).toMatch(/checksum/);
});

describe('a typed amount', () => {
  test.each([
    ['1', '1000000'],
    ['.5', '500000'],
    ['5.', '5000000'],
    ['1,5', '1500000'],
    ['0,123', '123000'],
    ['1.234', '1234000'],
    ['1234,567', '1234567000'],
    ['1,234.5', '1234500000'],
    ['1.234,5', '1234500000'],
    ['1\u202f234,567', '1234567000'],
    ['1,234,567', '1234567000000'],
    ['1.234.567', '1234567000000'],
    ['₳ 2', '2000000'],
    ['１２ ADA', '12000000'],
    ['0.0000010', '1'],
    ['45000000000.000001', '45000000000000001'],
  ])('%s has one meaning', (text, lovelace) => {
    expect(readAda(text)).toBe(lovelace);
    expect(readAda(adaText(lovelace))).toBe(lovelace);
  });

  test.each([
    ['1,234', /Write 1234 or 1\.234/],
    ['0.1234567', /six decimal places/],
    ['1,23,456', /cannot be read/],
    ['1.2.3', /cannot be read/],
    ['1 5', /cannot be read/],
    ['1e6', /digits/],
    ['10²', /digits/],
    ['.', /digits/],
    ['-1', /negative/],
    ['', /Enter/],
    ['18446744073709.551616', /more than/],
  ])('%s is refused', (text, fault) => expect(failure(() => readAda(text))).toMatch(fault));

  test('of a token is whole', () => {
    expect(readQuantity('18,446,744,073,709,551,615')).toBe('18446744073709551615');
    expect(readQuantity('1,000')).toBe('1000');
    for (const text of ['1.5', '1.000', '1,5']) expect(failure(() => readQuantity(text))).toMatch(/whole number/);
  });
});
