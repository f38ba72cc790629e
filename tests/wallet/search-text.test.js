import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { expect, test } from 'vitest';
import { readSearch } from '../../workers/wallet/search-text';

// Vectors of CIP-19 and CIP-14.
const ADDRESS = 'addr_test1vz2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzerspjrlsz';
const STAKE = 'stake1uyehkck0lajq8gr28t9uxnuvgcqrc6070x3k9r8048z8y5gh6ffgw';
const HASH = '7eae28af2208be856f7a119668ae52a49b73725e326dc16579dcc373';
const FINGERPRINT = 'asset13n25uv0yaf5kus35fm2k86cqy60z58d9xmde92';
const ID = 'ab12'.repeat(16);

const keyHash = CSL.Ed25519KeyHash.from_hex(HASH);
const [POOL, DREP] = [keyHash.to_bech32('pool'), CSL.DRep.new_key_hash(keyHash).to_bech32(true)];
const key = CSL.Bip32PrivateKey.from_bip39_entropy(new Uint8Array(16), new Uint8Array()).to_public();
const byron = CSL.ByronAddress.icarus_from_key(key, 764824073);

test.each([
  ['Block 59,314', 'height', 59_314],
  [' block #59 314. ', 'height', 59_314],
  ['５９，３１４', 'number', 59_314],
  ['“Epoch 3”', 'epoch', 3],
  ['Epoch\n3 (Conway)', 'epoch', 3],
  ['Slot 4,320, in epoch 3 (Conway)', 'slot', 4320],
  ['Block 435, 3 behind the tip', 'height', 435],
  ['slot4320', 'slot', 4320],
])('%j is the %s %i', (text, kind, number) => expect(readSearch(text)).toEqual({ kind, number }));

test.each([
  [`Transaction ${ID.toUpperCase()}`, 'hash32', ID],
  [`${ID}#1`, 'hash32', ID],
  ['1'.repeat(64), 'hash32', '1'.repeat(64)],
  [HASH, 'hash28', HASH],
  [`Stake pool ${POOL}`, 'pool', POOL],
  [`pool id: ${HASH}`, 'pool', POOL],
  [keyHash.to_bech32('drep'), 'drep', DREP],
  [`22${HASH}`, 'drep', DREP],
  [`Policy\u00a0${HASH}`, 'token', HASH],
  [`${HASH}.504154415445`, 'token', `${HASH}.504154415445`],
  [`${HASH}504154415445`, 'token', `${HASH}.504154415445`],
  [FINGERPRINT, 'token', FINGERPRINT],
  [CSL.Address.from_bech32(ADDRESS).to_hex(), 'owner', ADDRESS],
  [`0x${CSL.Address.from_bech32(STAKE).to_hex()}`, 'owner', STAKE],
  [byron.to_address().to_hex(), 'owner', byron.to_base58()],
  [`Address: ${byron.to_base58()}`, 'owner', byron.to_base58()],
  [`Stake address ${STAKE}`, 'owner', STAKE],
  [`cardano:${ADDRESS}?amount=1.5`, 'owner', ADDRESS],
])('%s is a %s', (text, kind, id) => expect(readSearch(text)).toEqual({ kind, id }));

test('an account key is the same as xpub and in hex', () => {
  expect(readSearch(key.to_bech32())).toEqual({ kind: 'owner', id: expect.stringMatching(/^acct_xvk1/) });
  expect(readSearch(key.to_hex())).toEqual(readSearch(key.to_bech32()));
});

test.each([
  ['block 1.5', 'whole number'],
  ['ab12ab12…ab12ab12', 'abbreviated'],
  [ID.slice(2), 'this has 62'],
  [`${POOL.slice(0, -1)}q`, 'pool id fails its checksum'],
  [FINGERPRINT.slice(0, -1), 'fingerprint fails its checksum'],
])('%s is refused: %s', (text, cause) => expect(() => readSearch(text)).toThrow(cause));
