// Checks an entry of the token registry (CIP-26). An entry may hold the native script of the token's policy, and then
// each of its properties is signed by keys that satisfy that script.
import { ed25519 } from '@noble/curves/ed25519.js';
import { blake2b } from '@noble/hashes/blake2.js';
import { concatBytes } from '@noble/hashes/utils.js';
import { base64, hex } from '@scure/base';
import { decode, encode } from 'cborg';
import * as v from 'valibot';
import { itemsOf } from '../../base/raw-cbor';
import type { RegistryEntry } from '../../names/names-api';
import { claimsOf } from './claims';
import type { TokenSetting } from './tokens-api';

/** They bound the work that one entry can cause. */
const [MOST_SIGNATURES, LONGEST_POLICY] = [32, 8192];

const PROPERTY = v.object({
  value: v.unknown(),
  sequenceNumber: v.number(),
  signatures: v.pipe(v.array(v.object({ publicKey: v.string(), signature: v.string() })), v.maxLength(MOST_SIGNATURES)),
});

export type Verdict = 'signed' | 'unverified' | 'forged';

export interface CheckedEntry {
  signed: TokenSetting;
  unverified: TokenSetting;
  /** One forged property discredits the whole entry, so both of the others are then empty. */
  forged: boolean;
}

const hash256 = (bytes: Uint8Array) => blake2b(bytes, { dkLen: 32 });
const hash224 = (bytes: Uint8Array) => hex.encode(blake2b(bytes, { dkLen: 28 }));

/** A property's signatures, each with what it must sign. */
function attestationsOf(entry: RegistryEntry, name: string) {
  const { value, sequenceNumber, signatures } = v.parse(PROPERTY, entry[name]);
  const parts = [entry.subject, name, name === 'logo' ? base64.decode(String(value)) : value, sequenceNumber];
  const digest = hash256(concatBytes(...parts.map((part) => hash256(encode(part)))));
  return signatures.map(({ publicKey, signature }, at) => ({
    place: `${name} ${at}`,
    key: new Uint8Array(hex.decode(publicKey)),
    signature: new Uint8Array(hex.decode(signature)),
    digest: new Uint8Array(digest),
  }));
}

/** For each entry, the places of the signatures that `verifyAhead` has found to hold. */
const verified = new WeakMap<RegistryEntry, Set<string>>();

/**
 * Has the platform verify an entry's signatures off this thread, so that `checkEntry` need not. It never fails: whatever
 * it leaves undecided, as in a browser without Ed25519, `checkEntry` decides.
 */
export async function verifyAhead(entry: RegistryEntry): Promise<void> {
  if (entry.policy === undefined || verified.has(entry)) return;
  const places = new Set<string>();
  verified.set(entry, places);
  try {
    const names = Object.entries(registryClaims(entry)).flatMap(([name, value]) => (value === undefined ? [] : [name]));
    for (const { place, key, signature, digest } of names.flatMap((name) => attestationsOf(entry, name))) {
      const publicKey = await crypto.subtle.importKey('raw', key, 'Ed25519', false, ['verify']);
      if (await crypto.subtle.verify('Ed25519', publicKey, signature, digest)) places.add(place);
    }
  } catch {
    // The rest is checked when it is wanted.
  }
}

/** The hashes of the keys whose signatures of a property hold. */
export function signersOf(entry: RegistryEntry, name: string): string[] {
  const holding = attestationsOf(entry, name).filter(
    ({ place, key, signature, digest }) =>
      verified.get(entry)?.has(place) || ed25519.verify(signature, digest, key, { zip215: false }),
  );
  return holding.map(({ key }) => hash224(key));
}

/** A time lock counts as met, as in the registry's own check, since an entry may be signed after minting has ended. */
function isSatisfied(script: unknown, signers: string[]): boolean {
  const [kind, first, second] = script as [number, unknown, unknown];
  const met = (scripts: unknown) => (scripts as unknown[]).filter((it) => isSatisfied(it, signers)).length;
  if (kind === 0) return signers.includes(hex.encode(first as Uint8Array));
  if (kind === 1) return met(first) === (first as unknown[]).length;
  if (kind === 2) return met(first) > 0;
  if (kind === 3) return met(second) >= Number(first);
  return kind === 4 || kind === 5;
}

/** The registry puts the script in a list, after the number of its era. */
function scriptOf({ policy, subject }: RegistryEntry): unknown {
  const script = itemsOf(hex.decode(v.parse(v.pipe(v.string(), v.maxLength(LONGEST_POLICY)), policy)))[1]!;
  if (!subject.startsWith(hash224(Uint8Array.of(0, ...script)))) throw new RangeError('another policy');
  return decode(script);
}

export function verdictOn(entry: RegistryEntry, name: string): Verdict {
  // Without the script, a signature proves nothing: any key could have made it.
  if (entry.policy === undefined) return 'unverified';
  try {
    const script = scriptOf(entry);
    const { signatures = [] } = Object(entry[name]);
    if (signatures.length === 0 || isSatisfied(script, [])) return 'unverified';
    return isSatisfied(script, signersOf(entry, name)) ? 'signed' : 'forged';
  } catch {
    return 'forged';
  }
}

/** What an entry says, with no check. */
export function registryClaims(entry: RegistryEntry): TokenSetting {
  const valueOf = (name: string): unknown => Object(entry[name]).value;
  return claimsOf({ name: valueOf('name'), ticker: valueOf('ticker'), decimals: valueOf('decimals') });
}

const FORGED: CheckedEntry = { signed: {}, unverified: {}, forged: true };

function check(entry: RegistryEntry): CheckedEntry {
  const checked: CheckedEntry = { signed: {}, unverified: {}, forged: false };
  for (const [name, value] of Object.entries(registryClaims(entry))) {
    if (value === undefined) continue;
    const verdict = verdictOn(entry, name);
    if (verdict === 'forged') return FORGED;
    Object.assign(checked[verdict], { [name]: value });
  }
  return checked;
}

const known = new WeakMap<RegistryEntry, CheckedEntry>();

/** A signature takes milliseconds, so an entry is checked once, when it is first wanted. */
export function checkEntry(asset: string, entry: RegistryEntry): CheckedEntry {
  if (entry.subject !== asset.replace('.', '')) return FORGED;
  if (!known.has(entry)) known.set(entry, check(entry));
  return known.get(entry)!;
}
