// What a token is called and how it is counted, from sources that are made up here.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { encode, Tagged } from 'cborg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readHandle } from '../../workers/wallet/tokens/handles';
import { checkEntry, signersOf, verdictOn, verifyAhead } from '../../workers/wallet/tokens/registry';
import { formatTokens, tokensText } from '../../workers/wallet/tokens/wording';
import { readQuantity } from '../../workers/wallet/typed-amount';
import { describeWithData, readJson, unpack } from '../support/data.js';
import { asData, datumOf, hexOf, issuer, policyOf, registryEntry, tokensWith } from '../support/tokens.js';

const [ann, bob, eve] = ['ann', 'bob', 'eve'].map(issuer);
const COIN = `${ann.policy}.${hexOf('coin')}`;
const USD = { name: 'Dollar coin', ticker: 'USDX', decimals: 6 };
const signed = (asset = COIN, properties = USD) => registryEntry(asset, properties, { ...ann, signers: [ann] });
const infoOf = async (asset, sources) => (await tokensWith({ own: [asset], ...sources })).info(asset);

describeWithData('the registry’s own entries', () => {
  const entries = () => {
    const folder = join(unpack('wallet/cip26.tar.zst'), 'cip26');
    return readdirSync(folder).map((name) => readJson(join(folder, name)));
  };
  const propertiesOf = (entry) => Object.keys(entry).filter((name) => entry[name].signatures);

  // The registry's validator checks no signature of an entry that has no policy, which is how these five got in.
  test('have 254 signatures that hold, and 5 that do not, all in one entry that has no policy', () => {
    const all = entries().flatMap((entry) => propertiesOf(entry).map((name) => ({ entry, name })));
    expect(all.flatMap(({ entry, name }) => signersOf(entry, name))).toHaveLength(254);
    const odd = all.filter(({ entry, name }) => signersOf(entry, name).length < entry[name].signatures.length);
    expect(odd.map(({ entry }) => [entry.ticker.value, entry.policy])).toEqual(Array(5).fill(['SCH', undefined]));
  });

  test('are signed where they have a policy, and unverified elsewhere', () => {
    const verdicts = entries().map((entry) => {
      const kinds = new Set(propertiesOf(entry).map((name) => verdictOn(entry, name)));
      return `${entry.policy ? 'policy' : 'none'} ${[...kinds]}`;
    });
    expect(verdicts.filter((it) => it === 'policy signed')).toHaveLength(42);
    expect(verdicts.filter((it) => it === 'none unverified')).toHaveLength(19);
  });
});

describe('a registry entry', () => {
  test('that its policy signed is used', async () => {
    expect(await infoOf(COIN, { entries: [signed()] })).toEqual({
      ...{ asset: COIN, ...USD, resembles: null, forgedEntry: false },
      sources: { name: 'signed', ticker: 'signed', decimals: 'signed' },
    });
  });

  const changed = (change) => ({ ...signed(), ...change });
  const OTHER = `${ann.policy}.${hexOf('other')}`;
  test.each([
    ['other decimals', changed({ decimals: { ...signed().decimals, value: 0 } })],
    ['another sequence number', changed({ decimals: { ...signed().decimals, sequenceNumber: 1 } })],
    ['the signature of another property', changed({ ticker: { ...signed().name, value: 'USDX' } })],
    ['the signatures of another token', { ...signed(OTHER), subject: signed().subject }],
    ['a stranger’s signatures', registryEntry(COIN, USD, { script: ann.script, signers: [eve] })],
    ['a stranger’s policy', registryEntry(COIN, USD, { script: eve.script, signers: [eve] })],
    ['a policy that is no script', changed({ policy: '8201' })],
    [
      'a signature that is no hex',
      changed({ name: { ...signed().name, signatures: [{ publicKey: 'x', signature: 1 }] } }),
    ],
  ])('with %s is refused whole', async (_, entry) => {
    const info = await infoOf(COIN, { entries: [entry] });
    expect(info).toMatchObject({ name: 'coin', ticker: null, decimals: null, forgedEntry: true });
  });

  test.each([
    ['without a policy', registryEntry(COIN, USD, { signers: [eve] })],
    ['without signatures', registryEntry(COIN, USD, { script: ann.script })],
  ])('%s is marked unverified', async (_, entry) => {
    expect(await infoOf(COIN, { entries: [entry] })).toMatchObject({
      decimals: 6,
      sources: { decimals: 'unverified' },
    });
  });

  test.each([
    ['two of three', [3, 2, [ann.script, bob.script, eve.script]], [ann, bob], 'signed'],
    ['one key twice, where two must sign', [3, 2, [ann.script, bob.script]], [ann, ann], 'forged'],
    ['one of two that must both sign', [1, [ann.script, bob.script]], [ann], 'forged'],
    ['a key and a time that has passed', [1, [[5, 10], ann.script]], [ann], 'signed'],
    ['a policy that needs no key', [2, [[4, 10], ann.script]], [eve], 'unverified'],
  ])('with %s', (_, script, signers, verdict) => {
    expect(verdictOn(registryEntry(`${policyOf(script)}.`, USD, { script, signers }), 'decimals')).toBe(verdict);
  });

  test('of an own token is verified by the platform, before it is wanted', async () => {
    const verify = vi.spyOn(crypto.subtle, 'verify');
    onTestFinished(() => verify.mockRestore());
    const tokens = await tokensWith({ own: [COIN], entries: [signed()] });
    await vi.waitFor(() => expect(verify.mock.settledResults).toContainEqual({ type: 'fulfilled', value: true }));
    expect(tokens.info(COIN).sources.decimals).toBe('signed');
  });

  test('gets the same verdict after that, and on a platform without Ed25519', async () => {
    async function verdicts() {
      const entries = [signed(), changed({ decimals: { ...signed().decimals, value: 0 } })];
      await Promise.all(entries.map(verifyAhead));
      return entries.map((entry) => verdictOn(entry, 'decimals'));
    }
    expect(await verdicts()).toEqual(['signed', 'forged']);
    const importKey = vi.spyOn(crypto.subtle, 'importKey').mockRejectedValue(new Error('Not supported'));
    onTestFinished(() => importKey.mockRestore());
    expect(await verdicts()).toEqual(['signed', 'forged']);
  });

  test('for another token is refused', () => expect(checkEntry(OTHER, signed()).forged).toBe(true));

  test.each([-1, 20, 1.5, '6', null])('does not give %j decimals', async (decimals) => {
    expect((await infoOf(COIN, { entries: [registryEntry(COIN, { decimals })] })).decimals).toBeNull();
  });
});

describe('a CIP-68 datum', () => {
  const [USER, REFERENCE] = ['0014df10', '000643b0'].map((label) => `${ann.policy}.${label}${hexOf('Jam')}`);
  const JAM = { name: 'Plum jam', ticker: 'JAM', decimals: 2 };
  const held = (datum, quantity = '1') => ({ datum, quantity });
  const withHolders = (holders, more) => infoOf(USER, { holders: { [REFERENCE]: holders }, ...more });

  test('overrules the registry, and the user overrules both, one field at a time', async () => {
    const sources = { entries: [signed(USER)], user: { [USER]: { ticker: 'MINE' } } };
    expect(await withHolders([held(datumOf({ decimals: 2 }))], sources)).toMatchObject({
      ...{ name: 'Dollar coin', ticker: 'MINE', decimals: 2 },
      sources: { name: 'signed', ticker: 'user', decimals: 'chain' },
    });
  });

  test('is read in the nested form, and with strings and lists of no stated length', async () => {
    const nested = { 721: new Map([[Buffer.from(ann.policy, 'hex'), asData({ Jam: JAM, Other: USD })]]) };
    expect(await withHolders([held(datumOf(nested))])).toMatchObject(JAM);
    const streamed = `d8799fbf44${hexOf('name')}5f42${hexOf('Pl')}42${hexOf('um')}ff48${hexOf('decimals')}03ff01d87980ff`;
    expect(await withHolders([held(streamed)])).toMatchObject({ name: 'Plum', decimals: 3 });
  });

  test.each([
    ['two reference tokens in two outputs', [held(datumOf(JAM)), held(datumOf(USD))]],
    ['two reference tokens in one output', [held(datumOf(JAM), '2')]],
    ['no datum', [held(undefined)]],
    ['another constructor', [held(hexOf(encode(new Tagged(122, asData([JAM, 1])))))]],
    ['a number for a datum', [held('05')]],
    ['values of the wrong types', [held(datumOf({ name: 5, ticker: { a: 1 }, decimals: '6' }))]],
    ['hidden characters', [held(datumOf({ name: 'US\u202eD', ticker: 'U\u200bSD', decimals: 2n ** 63n }))]],
    ['a value nested 5,000 deep', [held(`d87982a144${hexOf('name')}${'81'.repeat(5000)}4001`)]],
  ])('with %s says nothing', async (_, holders) => {
    expect(await withHolders(holders)).toMatchObject({ name: 'Jam', ticker: null, decimals: null });
  });

  test('under a stranger’s policy says nothing', async () => {
    const holders = { [REFERENCE.replace(ann.policy, eve.policy)]: [held(datumOf(JAM))] };
    expect((await infoOf(USER, { holders })).decimals).toBeNull();
  });
});

describe('look-alikes', () => {
  const named = (name, { policy } = eve) => `${policy}.${hexOf(name)}`;

  test.each([
    'ADA',
    'tADA',
    'ada',
    'АDА',
    'ΑDΑ',
    'ＡＤＡ',
    '𝐀𝐃𝐀',
    'ᎪᎠᎪ',
    'ꓮꓓꓮ',
    'ᴀᴅᴀ',
    'ÁDÄ',
    'A.D.A',
    '₳',
    't₳',
    '₳DA',
    '$ADA',
    '000 ADA',
    '4DA',
    'Lovelace',
    'ADA™',
    '🅰🅳🅰',
    '🅐🅓🅐',
    'ΛDΛ',
    'Cardan0',
  ])('%s is marked as not ada, and is no ticker', async (name) => {
    expect((await infoOf(named(name))).resembles).toBe('ada');
    expect((await infoOf(COIN, { entries: [signed(COIN, { ticker: name })] })).ticker).toBeNull();
  });

  test.each(['AADA', 'ADAX', 'Canada', 'ADA Ninja 7', 'кот'])('%s is left alone', async (name) => {
    expect((await infoOf(named(name))).resembles).toBeNull();
  });

  test.each(['USDX', 'usdx', 'UЅDХ', '$USDX', 'Do11ar coin', 'USDX ✅', 'USDX™', 'USDX®'])(
    '%s resembles a token of the registry',
    async (name) => {
      const tokens = await tokensWith({ entries: [signed()], own: [named(name)] });
      expect(tokens.info(named(name)).resembles).toBe('token');
    },
  );

  test('a token of the registry may share the name that it has there, but not take another’s by its datum', async () => {
    const [asset, reference] = ['0014df10', '000643b0'].map((label) => `${eve.policy}.${label}${hexOf('Jam')}`);
    async function markOf(registered, datum) {
      const entries = [signed(), registryEntry(asset, registered, { ...eve, signers: [eve] })];
      const holders = { [reference]: [{ datum: datumOf(datum), quantity: '1' }] };
      return (await infoOf(asset, { entries, holders })).resembles;
    }
    expect(await markOf({ ticker: 'USDX' }, { ticker: 'USDX' })).toBeNull();
    expect(await markOf({ ticker: 'JAM' }, { ticker: 'USDX' })).toBe('token');
    expect(await markOf({}, { name: 'Dollar coin' })).toBe('token');
  });

  test('two tokens of one wallet resemble each other, until the user names one', async () => {
    const own = [named('Pear'), named('Реаr', bob), named('Plum')];
    const marks = async (user) => {
      const tokens = await tokensWith({ own, user });
      return own.map((asset) => tokens.info(asset).resembles);
    };
    expect(await marks({})).toEqual(['token', 'token', null]);
    expect(await marks({ [own[0]]: { name: 'Pear' } })).toEqual([null, 'token', null]);
  });
});

describe('amounts', () => {
  test.each([
    ['25', 6, '25000000'],
    ['25.5', 6, '25500000'],
    [' ２５，５ ', 6, '25500000'],
    ['1.234,50', 2, '123450'],
    ['0.1', 18, '100000000000000000'],
    ['18446744073709.551615', 6, '18446744073709551615'],
    ['1,000', 0, '1000'],
  ])('%j with %i decimals is %s', (text, decimals, quantity) => expect(readQuantity(text, decimals)).toBe(quantity));

  test.each([
    ['1,500', 6, /two amounts/],
    ['0.001', 2, /only 2 decimal places/],
    ['1.5', 0, /no decimal places/],
    ['25.5', null, /smallest units/],
    ['18446744073709.551616', 6, /more than an output/],
  ])('%j with %s decimals is refused', (text, decimals, why) =>
    expect(() => readQuantity(text, decimals)).toThrow(why),
  );

  test('are written exactly', () => {
    expect(formatTokens('-18446744073709551617', { decimals: 6 })).toBe('−18,446,744,073,709.551617');
    expect([6, 2, 0, null].map((decimals) => tokensText('250000000', { decimals }))).toEqual([
      ...['250', '2500000', '250000000', '250000000'],
    ]);
  });
});

describe('an NFT’s metadata', () => {
  const NFT = `${ann.policy}.${hexOf('Print')}`;
  async function read(metadata) {
    const tokens = await tokensWith({
      mints: { [NFT]: { tx: 'tx', latest: true, metadata: hexOf(encode(metadata)) } },
    });
    return (await tokens.nfts({ history: () => ({ moving: () => [] }), summary: () => ({ assets: {} }) }, [NFT]))[0]
      .metadata;
  }

  test('joins its strings, and keeps its texts printable', async () => {
    const metadata = {
      name: 'Print',
      image: ['ipfs://', 'Qm1'],
      description: ['a\u202e', 'b'],
      attributes: { Age: 3 },
    };
    expect(await read(metadata)).toMatchObject({
      ...{ name: 'Print', description: 'a\ufffdb', traits: [['Age', '3']] },
      picture: { uri: 'ipfs://Qm1', onChain: false },
    });
  });

  test.each(['javascript:alert(1)', 'data:text/html,<script>', 'http://a.test/x', 'file:///x', 'blob:x', 7])(
    'has no picture at %s',
    async (image) => expect((await read({ image })).picture).toBeNull(),
  );

  test('prefers a picture that is in the chain, and only lists a page of HTML', async () => {
    const files = [
      { mediaType: 'text/html', src: 'data:text/html,x' },
      { mediaType: 'image/png', src: 'data:image/png;base64,AA' },
    ];
    expect(await read({ image: 'https://a.test/x', files })).toMatchObject({
      picture: { uri: 'data:image/png;base64,AA', onChain: true },
      files: ['text/html', 'image/png'],
    });
  });
});

describe('a handle', () => {
  test.each([
    ['$Alice', '$alice'],
    [' “$alice”, ', '$alice'],
    ['＄ａｌｉ\u200bｃｅ\n', '$alice'],
    ['$alice.', '$alice.'],
    ['$pay@shop', '$pay@shop'],
  ])('%j is %s', (text, handle) => expect(readHandle(text)).toBe(handle));

  test.each(['$', '$аlice', '$ali ce', '$a@b@c', `$${'a'.repeat(29)}`, 'alice'])('%j is refused', (text) => {
    expect(() => readHandle(text)).toThrow(expect.objectContaining({ code: 'badHandle' }));
  });

  test.each([
    'f0ff48bbb7bbe9d59a40f1ce90e9e9d0ff5002ec48f232b49ca0fb9a',
    '6c32db33a422e0bc2cb535bb850b5a6e9a9572222056d6ddc9cbc26e',
  ])('of a public network is found under %s, and under no other policy', async (policy) => {
    const address = 'addr1vx2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzers66hrl8';
    const holders = Object.fromEntries(
      [`${policy}.${hexOf('ann')}`, `${eve.policy}.${hexOf('eve')}`].map((it) => [it, [{ address, quantity: '1' }]]),
    );
    const tokens = await tokensWith({ holders });
    expect(await tokens.resolveHandle('$ann')).toEqual({ handle: '$ann', address });
    await expect(tokens.resolveHandle('$eve')).rejects.toThrow('Nobody holds $eve');
    expect(Object.keys(holders).map((asset) => tokens.handleOf(asset))).toEqual(['$ann', undefined]);
    await expect(tokens.setHandlePolicy(eve.policy)).rejects.toThrow('are fixed');
  });
});
