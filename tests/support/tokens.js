// Tokens whose sources a test makes up: registry entries that libsodium signs, and CIP-68 datums.
import { blake2b } from '@noble/hashes/blake2.js';
import { encode, Tagged } from 'cborg';
import sodium from 'sodium-native';
import { OpenTokens } from '../../workers/wallet/tokens/open-tokens';

export const hexOf = (value) => Buffer.from(value).toString('hex');
const hash = (bytes, dkLen = 32) => Buffer.from(blake2b(bytes, { dkLen }));

/** Someone with a key, and with the policy that this key alone satisfies. */
export function issuer(seed) {
  const [publicKey, secretKey] = [Buffer.alloc(32), Buffer.alloc(64)];
  sodium.crypto_sign_seed_keypair(publicKey, secretKey, hash(Buffer.from(seed)));
  const script = [0, hash(publicKey, 28)];
  function sign(...parts) {
    const signature = Buffer.alloc(64);
    sodium.crypto_sign_detached(signature, hash(Buffer.concat(parts.map((part) => hash(encode(part))))), secretKey);
    return { publicKey: hexOf(publicKey), signature: hexOf(signature) };
  }
  return { script, policy: policyOf(script), sign };
}

export const policyOf = (script) => hexOf(hash(Buffer.of(0, ...encode(script)), 28));

/** Without a `script`, the entry names no policy. */
export function registryEntry(asset, properties, { script, signers = [] } = {}) {
  const subject = asset.replace('.', '');
  const attested = Object.entries(properties).map(([name, value]) => [
    name,
    { value, sequenceNumber: 0, signatures: signers.map(({ sign }) => sign(subject, name, value, 0)) },
  ]);
  return { subject, ...(script && { policy: hexOf(encode([1, script])) }), ...Object.fromEntries(attested) };
}

/** Texts become bytes, and objects become maps. */
export function asData(value) {
  if (typeof value === 'string') return Buffer.from(value);
  if (Array.isArray(value)) return value.map(asData);
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return new Map(Object.entries(value).map(([key, inner]) => [Buffer.from(key), asData(inner)]));
}

export const datumOf = (metadata, extra = 0) => hexOf(encode(new Tagged(121, asData([metadata, 1, extra]))));

/** `holders` has the engine's answer for each asset, `mints` likewise, and `own` the tokens of the user's wallets. */
export async function tokensWith({ entries = [], holders = {}, mints = {}, own = [], user = {} } = {}) {
  const status = { network: { name: 'mainnet', identity: 'network' }, tip: { hash: 'tip' } };
  const tokens = new OpenTokens({
    client: {
      status: async () => status,
      tokenHolders: async ({ assets }) => assets.map((asset) => holders[asset] ?? []),
      tokenMints: async (query) => ({ complete: true, mints: query.tokens.map(({ asset }) => mints[asset] ?? null) }),
    },
    records: () => ({ get: async () => ({ version: 1, tokens: user }) }),
    names: {
      registryEntry: (asset) => entries.find(({ subject }) => subject === asset.replace('.', '')),
      registryEntries: () => entries,
      load: async () => {},
      subscribe() {},
    },
    changed() {},
  });
  await tokens.follow(status);
  const assets = Object.fromEntries(own.map((asset) => [asset, '1']));
  await tokens.keep(Object.keys(assets), status.tip.hash);
  return tokens;
}

/** Of which no source says anything. */
export const PLAIN_TOKENS = await tokensWith();
