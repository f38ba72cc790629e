// The fuzzer of the parsers of a mirror's manifest and tip file, which are TypeScript and so out of libFuzzer's reach. Whatever a source sends, a
// parser either refuses it by name, or returns only values that are safe to use as paths and sizes.
//
//   PERDIX_FUZZ_SECONDS=600 PERDIX_FUZZ_SEED=7 npx vitest run tests/engine/fuzz
import assert from 'node:assert/strict';
import { expect, test } from 'vitest';
import { PerdixError } from '../../../workers/base/errors.ts';
import { MAX_MANIFEST_BYTES, parseManifest } from '../../../workers/sources/mirror/manifest.ts';
import { MAX_TIP_BYTES, joinTip, parseTip } from '../../../workers/sources/mirror/tip.ts';

const SECONDS = Number(process.env.PERDIX_FUZZ_SECONDS ?? 0);
const SEED = Number(process.env.PERDIX_FUZZ_SEED ?? 1);
const LEAST_ROUNDS = 10_000;

const file = (digit) => ({ hash: digit.repeat(64), size: 1000 });
const chunk = (offset, slots) => ({ ...file('c'), headers: file('d'), offset, rawSize: 5000, blocks: 3, ...slots });

const SOUND = {
  format: 'perdix-mirror',
  version: 2,
  config: file('0'),
  genesis: { byron: file('1'), shelley: file('2'), alonzo: file('3'), conway: file('4') },
  checkpoints: file('5'),
  live: true,
  submit: false,
  chunks: [
    chunk(0, { firstSlot: 0, lastSlot: 40, lastHash: 'e'.repeat(64), witnesses: file('b') }),
    chunk(5000, { firstSlot: null, lastSlot: null, lastHash: null }),
  ],
};

const SOUND_TIP = {
  format: 'perdix-tip',
  version: 1,
  continues: { chunks: 1, hash: 'c'.repeat(64), end: 5000 },
  chunks: [5000, 10_000].map((offset) => chunk(offset, { firstSlot: 41, lastSlot: 50, lastHash: 'f'.repeat(64) })),
};

const ODD_VALUES = [
  ...[null, true, [], {}, [[]], { hash: {} }, '', '1', 'é', '__proto__'],
  ...[-1, 0, 0.5, 1, 5000, 2 ** 28, 2 ** 28 + 1, 2 ** 32, 2 ** 53 - 1, 2 ** 53, 1e308],
  ...['a'.repeat(63), 'A'.repeat(64), `${'a'.repeat(64)}\n`, `../${'a'.repeat(61)}`, ['a'.repeat(64)]],
];

const encode = (value) => Buffer.from(JSON.stringify(value));

/** Xorshift. The function returns a whole number below its argument. */
function randomFrom(seed) {
  let state = seed || 1;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
}

/** Every `[parent, key]` in a JSON value. */
const placesIn = (value) =>
  Object(value) === value ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]) : [];

function mutant(sound, below) {
  const pick = (items) => items[below(items.length)];
  const value = structuredClone(sound);
  for (let edits = below(4); edits > 0; edits--) {
    const places = placesIn(value);
    const [[parent, key], [otherParent, otherKey]] = [pick(places), pick(places)];
    parent[key] = structuredClone(pick([undefined, otherParent[otherKey], pick(ODD_VALUES), pick(ODD_VALUES)]));
  }
  let bytes = encode(value);
  for (let edits = below(3); edits > 0; edits--) {
    const [at, other] = [below(bytes.length + 1), below(bytes.length + 1)];
    const inserted = pick([[], [below(256)], [48 + below(10)], bytes.subarray(other, other + below(80))]);
    bytes = Buffer.concat([bytes.subarray(0, at), Buffer.from(inserted), bytes.subarray(at + below(3))]);
  }
  return bytes;
}

function assertSafe(manifest) {
  const isCount = (value, most = 2 ** 53 - 1) => Number.isInteger(value) && value >= 0 && value <= most;
  const { config, genesis, checkpoints, live, submit, chunks } = manifest;
  assert(typeof live === 'boolean' && typeof submit === 'boolean');
  assert.deepEqual(Object.keys(genesis), Object.keys(SOUND.genesis));
  for (const { hash, size } of [
    config,
    checkpoints ?? config,
    ...Object.values(genesis),
    ...chunks,
    ...chunks.flatMap(({ headers, witnesses }) => [headers, witnesses ?? headers]),
  ]) {
    assert.equal(Buffer.from(hash, 'hex').toString('hex'), hash);
    assert(hash.length === 64 && isCount(size, 2 ** 28));
  }
  let end = 0;
  for (const { offset, rawSize, blocks, firstSlot, lastSlot } of chunks) {
    assert(offset === end && isCount(rawSize, 2 ** 28) && isCount(blocks));
    assert([firstSlot, lastSlot].every((slot) => slot === null || isCount(slot)));
    end += rawSize;
  }
}

/** Whatever is joined to a manifest must be as safe as a manifest's own list. */
function assertSafeTip(tip) {
  const chunks = joinTip(SOUND, tip);
  if (chunks) assertSafe({ ...SOUND, chunks });
}

test('a sound manifest is read, and fields that it does not know are dropped', () => {
  expect(parseManifest(encode({ ...SOUND, comment: 'new' }))).toEqual(SOUND);
});

test('a manifest that says no more is of a static mirror', () => {
  const bare = encode({ ...SOUND, checkpoints: undefined, live: undefined, submit: undefined });
  expect(parseManifest(bare)).toMatchObject({ checkpoints: null, live: false, submit: false });
});

test('a tip file fits a manifest that starts with the chunks that it continues, and no other', () => {
  const tip = parseTip(encode({ ...SOUND_TIP, comment: 'new' }));
  const [first] = SOUND.chunks;
  expect(tip).toEqual(SOUND_TIP);
  for (const chunks of [[first], SOUND.chunks]) expect(joinTip({ chunks }, tip)).toEqual([first, ...tip.chunks]);
  for (const chunks of [[], [{ ...first, hash: 'a'.repeat(64) }], [{ ...first, rawSize: 1 }]]) {
    expect(joinTip({ chunks }, tip)).toBeUndefined();
  }
});

test.each([
  ['tip file is wrong: its format', encode(SOUND)],
  ['is over the limit', Buffer.alloc(MAX_TIP_BYTES + 1, ' ')],
  ['tip file has version 2', encode({ ...SOUND_TIP, version: 2 })],
  ['continues no chunks', encode({ ...SOUND_TIP, continues: { ...SOUND_TIP.continues, chunks: 0 } })],
  ['chunks before it end at 5000', encode({ ...SOUND_TIP, chunks: SOUND_TIP.chunks.slice(1) })],
])('a refusal of a tip file says: %s', (cause, bytes) => {
  expect(() => parseTip(bytes)).toThrow(cause);
});

test.each([
  ['is not JSON', Buffer.from('<!doctype html>')],
  ['is not an object', Buffer.from('[]')],
  ['far more lists', Buffer.from('['.repeat(1_000_000) + ']'.repeat(1_000_000))],
  ['is over the limit', Buffer.alloc(MAX_MANIFEST_BYTES + 1, ' ')],
  ['genesis.conway is not an object', encode({ ...SOUND, genesis: { ...SOUND.genesis, conway: undefined } })],
])('a refusal says: %s', (cause, bytes) => {
  expect(() => parseManifest(bytes)).toThrow(cause);
});

test.each([
  ['manifest', SOUND, (bytes) => assertSafe(parseManifest(bytes))],
  ['tip file', SOUND_TIP, (bytes) => assertSafeTip(parseTip(bytes))],
])(
  `mutants of a %s, from seed ${SEED}, are refused or safe`,
  { timeout: (SECONDS + 300) * 1000 },
  (_, sound, check) => {
    const below = randomFrom(SEED);
    const deadline = performance.now() + SECONDS * 1000;
    const seen = { accepted: 0, refused: 0 };
    for (let round = 0; round < LEAST_ROUNDS || performance.now() < deadline; round++) {
      const bytes = mutant(sound, below);
      try {
        check(bytes);
        seen.accepted++;
      } catch (error) {
        if (!(error instanceof PerdixError)) throw new Error(`Round ${round}: ${bytes}`, { cause: error });
        seen.refused++;
      }
    }
    expect(Math.min(seen.accepted, seen.refused)).toBeGreaterThan(LEAST_ROUNDS / 20);
    if (SECONDS > 0) console.log(seen);
  },
);
