// Reads a snapshot file into a ledger that a test can edit, and writes one back with a right digest and checksums. It
// follows docs/internals/snapshots.md and the types in engine/snapshot/rows.hpp, and uses none of the product's code.
//
// A ledger has a `Map` for each part, under the name that reports give the part. Keys and hashes are in hex, numbers
// are BigInts, and an output is its CBOR. A part that has one row has it under the key ''.
import { blocksOf } from '../../tools/scripts/snapshot-file.mjs';
import { blake2b256 } from './mirror.js';
import { zstdFrame } from './mithril.js';
import { bytes, choice, decode, hash, list, optional, record, remainder, tagged, uint } from './stored-records.js';
import { xxh64 } from './xxh64.js';

const [hash28, hash32] = [hash(28), hash(32)];
const numbers = (names) => Object.fromEntries(names.split(' ').map((name) => [name, uint]));
const ratio = { ...record(numbers('numerator denominator')), blank: { numerator: 0n, denominator: 1n } };
const units = record(numbers('memory steps'));
const version = record(numbers('major minor'));
const nonce = optional(hash32);
const credential = record({ kind: uint, hash: hash28 });
const rewardAccount = record({ network: uint, credential });
const anchor = record({ url: bytes, hash: hash32 });
const actionId = record({ tx: hash32, index: uint });
const constitution = record({ anchor, guardrails: optional(hash28) });
const terms = list(record({ member: credential, lastEpoch: uint }));
const ratios = (count) => record(Object.fromEntries(Array.from({ length: count }, (_, index) => [index, ratio])));

const parameters = tagged({
  ...numbers('minFeeA minFeeB maxBlockBodySize maxTxSize maxBlockHeaderSize keyDeposit poolDeposit'),
  ...numbers('maxRetirementEpochs optimalPoolCount'),
  pledgeInfluence: ratio,
  monetaryExpansion: ratio,
  treasuryCut: ratio,
  decentralisation: ratio,
  extraEntropy: nonce,
  version,
  ...numbers('minUtxoValue minPoolCost coinsPerUtxoUnit'),
  costModels: list(record({ language: uint, zigzagCosts: list(uint) })),
  memoryPrice: ratio,
  stepPrice: ratio,
  maxTxExUnits: units,
  maxBlockExUnits: units,
  ...numbers('maxValueSize collateralPercentage maxCollateralInputs'),
  poolThresholds: ratios(5),
  drepThresholds: ratios(10),
  ...numbers('committeeMinSize committeeMaxTerm govActionLifetime govActionDeposit drepDeposit drepActivity'),
  refScriptCostPerByte: ratio,
});

const poolParams = record({
  id: hash28,
  vrfKeyHash: hash32,
  ...numbers('pledge cost'),
  margin: ratio,
  rewardAccount,
  owners: list(hash28),
  metadataUrl: bytes,
  metadataHash: bytes,
});
const stakePool = record({ params: poolParams, ...numbers('stake ownerStake delegators') });
const delegator = record({ pool: hash28, stake: uint });

const proposal = tagged({
  deposit: uint,
  returnAccount: rewardAccount,
  action: choice({
    parameterChange: tagged({ keys: uint, values: parameters }),
    hardFork: version,
    treasuryWithdrawals: list(record({ to: rewardAccount, amount: uint })),
    noConfidence: record({}),
    updateCommittee: record({ removed: list(credential), added: terms, threshold: ratio }),
    newConstitution: constitution,
    info: record({}),
  }),
  parent: optional(actionId),
  guardrails: optional(hash28),
  anchor,
});

/** The type of each part's values, in the order of the parts' numbers. */
const TYPES = {
  tip: record({
    identity: hash32,
    networkMagic: uint,
    block: record({ slot: uint, height: uint, hash: hash32, boundary: uint }),
    ...numbers('era epoch'),
    calendar: remainder,
  }),
  parameters,
  'previous parameters': parameters,
  pots: tagged(numbers('reserves treasury fees deposits donations')),
  'fees of the last epoch': uint,
  nonces: record({
    epoch: uint,
    active: nonce,
    evolving: nonce,
    candidate: nonce,
    lastParent: nonce,
    lastEpochParent: nonce,
  }),
  governance: tagged({
    dormantEpochs: uint,
    committee: optional(record({ members: terms, threshold: ratio })),
    hotCredentials: list(record({ cold: credential, hot: optional(credential) })),
    constitution,
    nextOrder: uint,
    roots: record(Object.fromEntries([0, 1, 2, 3].map((purpose) => [purpose, optional(actionId)]))),
    ratification: record({ enacted: list(actionId), expired: list(actionId) }),
  }),
  'genesis keys': record({ delegates: list(record({ key: hash28, delegate: hash28, vrf: hash32 })), remainder }),
  'Byron state': record({ active: list(record({ slot: uint, key: hash28, delegate: hash28 })), remainder }),
  'reward pot': record(numbers('fromReserves fromFees toTreasury')),
  'rewards in progress': uint,
  'certificate counters': uint,
  leaders: record({ stake: uint, vrfKeyHash: hash32 }),
  'blocks made': uint,
  'blocks made in the last epoch': uint,
  pools: record({ params: poolParams, futureParams: optional(poolParams), retiring: optional(uint), deposit: uint }),
  'VRF keys': uint,
  'mark pools': stakePool,
  'mark delegators': delegator,
  'set pools': stakePool,
  'set delegators': delegator,
  'go pools': stakePool,
  'go delegators': delegator,
  DReps: tagged({ ...numbers('expiry deposit'), anchor: optional(anchor) }),
  proposals: tagged({ proposal, ...numbers('proposedIn expiresAfter order') }),
  votes: uint,
  'lingering DRep delegators': record({}),
  'unlisted DRep delegators': record({}),
  'instant rewards from the reserves': uint,
  'instant rewards from the treasury': uint,
  'pointer stake': uint,
  stake: uint,
  accounts: record({
    ...numbers('deposit rewards'),
    pool: optional(hash28),
    drep: optional(credential),
    pointer: optional(record(numbers('slot tx certificate'))),
  }),
  outputs: remainder,
};

export const PARTS = Object.keys(TYPES);

const MAGIC = Buffer.from('PERDIXSN');
const ROWS_PER_BLOCK = 100;
const row = record({ key: bytes, value: bytes });

export async function ledgerOf(file) {
  const ledger = Object.fromEntries(PARTS.map((part) => [part, new Map()]));
  for (const block of await blocksOf(file)) {
    const part = PARTS[block[0]];
    for (const input = { bytes: block, at: 1 }; input.at < block.length;) {
      const { key, value } = row.read(input);
      ledger[part].set(key, decode(TYPES[part], Buffer.from(value, 'hex')));
    }
  }
  return ledger;
}

function bigEndian(number, size) {
  return Buffer.from(number.toString(16).padStart(2 * size, '0'), 'hex');
}

function packBlock(number, rows) {
  const frame = zstdFrame(Buffer.concat([Buffer.of(number), ...rows]));
  return Buffer.concat([bigEndian(frame.length, 4), bigEndian(xxh64(frame), 8), frame]);
}

/** Gives `{ file, digest }`. */
export function snapshotOf(ledger) {
  const [blocks, digested] = [[], [Buffer.from('perdix ledger 1')]];
  PARTS.forEach((part, number) => {
    const keys = [...ledger[part].keys()].sort();
    const rows = keys.map((key) => row.write({ key, value: TYPES[part].write(ledger[part].get(key)).toString('hex') }));
    if (rows.length > 0) digested.push(Buffer.of(number), Buffer.from(blake2b256(Buffer.concat(rows)), 'hex'));
    while (rows.length > 0) blocks.push(packBlock(number, rows.splice(0, ROWS_PER_BLOCK)));
  });
  const digest = blake2b256(Buffer.concat(digested));
  const ending = [bigEndian(0, 4), Buffer.from(digest, 'hex'), MAGIC];
  return { file: Buffer.concat([MAGIC, bigEndian(1, 4), ...blocks, ...ending]), digest };
}
