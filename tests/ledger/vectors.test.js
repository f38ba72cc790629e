// What a real Cardano app signed for its test phrase. Each body is taken apart by the product, sent as each version of the
// app takes it, and put together again by the stand-in. So the vectors hold both the product and the stand-in to the real app.
import { createHash } from 'node:crypto';
import { parseSignTransactionRequest } from '@cardano-foundation/ledgerjs-hw-app-cardano/dist/parsing/transaction.js';
import { expect, test } from 'vitest';
import { partsOf } from '../../workers/signer/ledger/app8-layout.ts';
import { APP_FOR, withDevice } from '../../workers/signer/ledger/device.ts';
import { transactionOf } from '../../workers/signer/ledger/transaction.ts';
import { dataPath, describeWithData, readJson } from '../support/data.js';
import { APP_VERSIONS, StandInLedger } from '../support/ledger/device.js';
import { HARDENED, kindOf } from '../support/ledger/keys.js';

const [MAINNET, TESTNET] = [
  { networkId: 1, protocolMagic: 764824073 },
  { networkId: 0, protocolMagic: 42 },
];

const ledger = new StandInLedger();
const hexOf = (bytes) => Buffer.from(bytes).toString('hex');

function readPath(text) {
  if (text.startsWith('[')) return JSON.parse(text);
  return text.split('/').map((step) => parseInt(step) + (step.endsWith("'") ? HARDENED : 0));
}

const USES = {
  payment: 'payment',
  stake: 'stake',
  drep: 'drep',
  committeeCold: 'committee',
  committeeHot: 'committee',
  pool: 'pool',
};
const KNOWN = new Map(
  [
    ...'0/0 1/0 2/0 2/1 2/2 2/3 2/4 2/5 3/0 4/0 5/0'.split(' ').map((end) => `1852'/1815'/0'/${end}`),
    "1853'/1815'/0'/0'",
  ]
    .map(readPath)
    .map((path) => [hexOf(ledger.keys.hash(path)), path]),
);

/** The places in which a mode lets a key go by its path. */
const BY_PATH = { MULTISIG_TRANSACTION: [], POOL_REGISTRATION_AS_OWNER: ['stake'], POOL_REGISTRATION_AS_OPERATOR: [] };

function requestOf({ mode, txBody, witnesses }) {
  const paths = witnesses.map(({ path }) => readPath(path));
  // The vectors do not name their network. Its first Shelley address does, or a Byron address with the magic 42.
  const network = /^a\w00\w*?(018\w(8[23]|a\w00)58(39[0-3]0|1d[67]0)|a10242182a)/.test(txBody) ? TESTNET : MAINNET;
  function pathOf(hash, use) {
    const path = KNOWN.get(hexOf(hash));
    if (!path || USES[kindOf(path)] !== use || BY_PATH[mode]?.includes(use) === false) return undefined;
    // The Plutus mode takes a hash too, and the app then gives no witness for it.
    const isWitness = paths.some((other) => other.join() === path.join());
    return isWitness || use === 'payment' || mode !== 'PLUTUS_TRANSACTION' ? path : undefined;
  }
  const { tx, options } = transactionOf(Buffer.from(txBody, 'hex'), { network, pathOf });
  // No wallet of ours has a pool's own key.
  if (mode.endsWith('OPERATOR'))
    tx.certificates[0].params.poolKey = { type: 'device_owned', params: { path: paths.at(-1) } };
  return { tx, options, signingMode: mode.toLowerCase(), additionalWitnessPaths: paths };
}

describeWithData('the stand-in gives what the real app gave', () => {
  const VECTORS = readJson(dataPath('wallet/ledger-sign-tx.json'));

  test('for all 99 vectors', () => expect(VECTORS).toHaveLength(99));

  // The maker's tests of its library for version 8 state the bytes of three of them. These begin the SHA-256 of their hex.
  test('and version 8 is sent the bytes that its maker sends', () => {
    const digests = VECTORS.map((vector) => {
      const parts = partsOf(parseSignTransactionRequest(requestOf(vector)).tx);
      return createHash('sha256').update(hexOf(parts)).digest('hex').slice(0, 32);
    });
    for (const digest of [
      'a868cbb330bb8a8491eaa00a93034a48',
      'f18aa5821ab725a2ec75b34b20a9114e',
      '0220233c076d1da73e0f73450c7c653f',
    ]) {
      expect(digests).toContain(digest);
    }
  });

  const CASES = APP_VERSIONS.flatMap((version) => VECTORS.map((vector) => ({ ...vector, version, app: version[0] })));

  test.each(CASES)('$name ($mode, version $app)', async (vector) => {
    ledger.version = vector.version;
    const signed = await withDevice(ledger.connect, APP_FOR.transactions, (app) =>
      app.signTransaction(requestOf(vector)),
    );
    expect(ledger.asked.at(-1).body).toBe(vector.txBody);
    expect(signed.txHashHex).toBe(vector.txHash);
    expect(
      Object.fromEntries(signed.witnesses.map(({ path, witnessSignatureHex }) => [path, witnessSignatureHex])),
    ).toEqual(Object.fromEntries(vector.witnesses.map(({ path, signature }) => [readPath(path), signature])));
  });
});
