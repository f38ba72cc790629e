// An account that no chain has, with whatever outputs a test gives it. Its keys and addresses are CSL's.
import { createHash } from 'node:crypto';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { Holdings } from '../../workers/wallet/holdings';
import { createSpending } from '../../workers/wallet/spending/spending';
import { PLAIN_TOKENS } from '../support/tokens.js';
import { accountOf, entropyOf, PHRASE, rootOf } from '../vault/reference.js';

export const ADA = 1_000_000n;
export const MAGIC = 42;

export const digest = (text, bytes = 32) =>
  createHash('sha256')
    .update(String(text))
    .digest('hex')
    .slice(0, 2 * bytes);

const root = rootOf(entropyOf(PHRASE));
const accounts = { 1852: accountOf(root, 0), 44: accountOf(root, 0, 44) };

function remembered(make) {
  const known = new Map();
  return (...given) => {
    const name = JSON.stringify(given);
    if (!known.has(name)) known.set(name, make(...given));
    return known.get(name);
  };
}

export const keyAt = remembered(({ purpose, role, index }) => accounts[purpose].derive(role).derive(index));
const credentialAt = (path) => CSL.Credential.from_keyhash(keyAt(path).to_public().to_raw_key().hash());
const credentialOf = (name) => CSL.Credential.from_keyhash(CSL.Ed25519KeyHash.from_hex(digest(name, 28)));

export const STAKE_KEY = { purpose: 1852, role: 2, index: 0 };
const STAKE_HASH = credentialAt(STAKE_KEY).to_keyhash().to_hex();
export const STAKE_ADDRESS = CSL.RewardAddress.new(0, credentialAt(STAKE_KEY)).to_address().to_bech32();
export const POOL = CSL.Ed25519KeyHash.from_hex(digest('pool', 28)).to_bech32('pool');
export const DREP = CSL.DRep.new_script_hash(CSL.ScriptHash.from_hex(digest('drep', 28))).to_bech32(true);

export const addressAt = remembered((kind, path) => {
  if (kind === 'byron') return CSL.ByronAddress.icarus_from_key(keyAt(path).to_public(), MAGIC).to_base58();
  if (kind === 'enterprise') return CSL.EnterpriseAddress.new(0, credentialAt(path)).to_address().to_bech32();
  const stake = kind === 'mangled' ? credentialOf('stranger') : credentialAt(STAKE_KEY);
  return CSL.BaseAddress.new(0, credentialAt(path), stake).to_address().to_bech32();
});

export const strangerAddress = (name) =>
  CSL.BaseAddress.new(0, credentialOf(name), credentialOf('their stake')).to_address().to_bech32();

let coins = 0;

export function coin(lovelace, { kind = 'base', key = { purpose: 1852, role: 0, index: 0 }, ...rest } = {}) {
  const address = addressAt(kind, key);
  return { tx: digest(coins++), index: coins % 300, address, lovelace: String(lovelace), assets: {}, key, ...rest };
}

/** Mainnet's. */
export const PARAMETERS = {
  networkId: 0,
  magic: MAGIC,
  era: 'Conway',
  protocol: { major: 10, minor: 0 },
  features: {
    coinsPerUtxoByte: true,
    taggedSets: true,
    referenceScriptCosts: true,
    governance: true,
    withdrawalsNeedDRep: true,
  },
  tip: { slot: 1000, height: 50, hash: digest('tip') },
  epoch: { number: 0, firstSlot: 0, startTime: Date.now() - 1_000_000, slots: 432_000, slotMs: 1000 },
  eras: [],
  securityParam: 2160,
  minFeeA: '44',
  minFeeB: '155381',
  refScriptCostPerByte: { numerator: '15', denominator: '1' },
  refScriptTierBytes: 25_600,
  refScriptTierGrowth: { numerator: '6', denominator: '5' },
  utxoEntryBytes: 160,
  maxTxSize: 16_384,
  maxValueSize: 5000,
  keyDeposit: '2000000',
  coinsPerUtxoByte: '4310',
};

export const BABBAGE = {
  era: 'Babbage',
  protocol: { major: 8, minor: 0 },
  features: {
    coinsPerUtxoByte: true,
    taggedSets: false,
    referenceScriptCosts: false,
    governance: false,
    withdrawalsNeedDRep: false,
  },
};

/** As much of the engine's check as signing reads. */
function describe(cbor) {
  const transaction = CSL.FixedTransaction.from_hex(cbor);
  const body = transaction.body();
  return {
    id: transaction.transaction_hash().to_hex(),
    stated: { inputs: JSON.parse(body.inputs().to_json()).map(({ transaction_id: tx, index }) => ({ tx, index })) },
    signers: { required: body.certs() || body.withdrawals() ? [STAKE_HASH] : [] },
  };
}

export function imagine(outputs, { stake, parameters, records = () => ({ get: async () => undefined }) } = {}) {
  const held = new Map(outputs.map((output) => [`${output.tx}#${output.index}`, output]));
  const account = {
    kind: 'account',
    tokens: PLAIN_TOKENS,
    wallet: { id: 'imagined', keys: {} },
    info: { index: 0, gap: 20 },
    parameters: { ...PARAMETERS, ...parameters },
    stake: { address: STAKE_ADDRESS, registered: false, deposit: '0', rewardBalance: '0', credits: [], ...stake },
    outputs: () => held,
    pathOf: (hash) => (hash === STAKE_HASH ? STAKE_KEY : undefined),
    summary: () => outputs.reduce((sum, output) => sum.add(output), new Holdings()),
    freshAddress: ({ role, skip }) => ({ address: addressAt('base', { purpose: 1852, role, index: skip }) }),
  };
  const signatureBy = (path, message) => ({
    path,
    publicKey: keyAt(path).to_public().to_raw_key().as_bytes(),
    chainCode: keyAt(path).chaincode(),
    signature: keyAt(path).to_raw_key().sign(message).to_bytes(),
  });
  return createSpending({
    account,
    client: {
      checkTransaction: async (cbor) => describe(cbor),
      pools: async () => [{ id: POOL }],
      drepRegistration: async (hash, options) => (hash === digest('drep', 28) && options?.script ? { id: DREP } : null),
      deposits: async () => ({ pool: '0', proposal: '0' }),
    },
    vault: {
      signAll: async (_, __, requests) => ({
        signatures: requests.map(({ message, paths }) => paths.map((path) => signatureBy(path, message))),
      }),
    },
    records,
    scope: 'imagined/0',
    changed() {},
  });
}
