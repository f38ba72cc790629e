// Makes false snapshots from true ones. Each has a right digest and checksums, the network's supply, and stake that
// agrees with its outputs. So only the proof can tell that it is false.
//
//   const { file, digest } = await falseSnapshot(readFileSync(path), 'pots');
//   const { file } = await falseSnapshot(readFileSync(path), 'accounts', 'added');
//   const { file } = await editedSnapshot(readFileSync(path), (ledger) => ledger.leaders.clear());
import { isDeepStrictEqual } from 'node:util';
import { decode, encode } from 'cborg';
import { PARTS, ledgerOf, snapshotOf } from './snapshot-ledger.js';

const ADA = 1_000_000n;
/** The hash of no real key, pool or transaction, and the row's key of such a credential. */
const [NOBODY, NOTHING] = ['ab'.repeat(28), 'ab'.repeat(32)];
const STRANGER = `01${NOBODY}`;

/** The first `[key, value]` of a part that `fits`. */
function find(rows, fits = () => true) {
  const found = [...rows].find(([key, value]) => fits(value, key));
  if (!found) throw new Error('This snapshot has no row for that lie.');
  return found;
}

// Each of these makes a lie: a function that is given one part's rows, and the whole ledger.
const change = (edit, fits) => (rows) => void edit(find(rows, fits)[1]);
const raise = (rows) => rows.set(find(rows)[0], find(rows)[1] + 1n);
const add = (key, value) => (rows) => rows.set(key, value);
const drop = (fits) => (rows) => rows.delete(find(rows, fits)[0]);
const amounts = (newKey) => ({ changed: raise, added: add(newKey, 1n), missing: drop() });

/** Adds a copy of the first pool under another id, with these fields. */
const addPool = (fields) => (rows) => {
  const [, pool] = find(rows);
  rows.set(NOBODY, { ...pool, ...fields, params: { ...pool.params, id: NOBODY, vrfKeyHash: NOTHING, owners: [] } });
};

/** Takes a row away, and gives its amounts to another row. */
const merge = (fields) => (rows) => {
  const [key, gone] = find(rows);
  rows.delete(key);
  for (const field of fields) find(rows)[1][field] += gone[field];
};

const stakePools = {
  changed: change((pool) => (pool.params.cost += ADA)),
  added: addPool({ stake: 0n, ownerStake: 0n, delegators: 0n }),
  missing: drop((pool) => pool.stake === 0n),
};

/** Two delegators of one pool, so that the pool's stake still is the sum of its delegators'. */
function fellowDelegators(rows) {
  const fellowOf = (row, key) => [...rows].find(([other, { pool }]) => other !== key && pool === row.pool);
  const [key, row] = find(rows, fellowOf);
  return { key, row, fellow: fellowOf(row, key)[1] };
}

const delegators = {
  changed(rows) {
    const { row, fellow } = fellowDelegators(rows);
    [row.stake, fellow.stake] = [row.stake - ADA, fellow.stake + ADA];
  },
  added(rows) {
    const { row } = fellowDelegators(rows);
    row.stake -= ADA;
    rows.set(STRANGER, { pool: row.pool, stake: ADA });
  },
  missing(rows) {
    const { key, row, fellow } = fellowDelegators(rows);
    fellow.stake += row.stake;
    rows.delete(key);
  },
};

// The first byte of an address on a test network whose payment part is a key (CIP-19).
const [BASE, POINTER, ENTERPRISE] = ['00', '40', '60'];
const PAYMENT_END = 2 + NOBODY.length;

/** The outputs that hold only ada, with their addresses in hex. `put` stores changed fields under the same key. */
export function plainOutputs({ outputs }) {
  return [...outputs].flatMap(([key, cbor]) => {
    const [address, value] = cbor[0] === 0x82 ? decode(cbor, { useMaps: true }) : [];
    if (!address || Array.isArray(value)) return [];
    const output = { key, address: Buffer.from(address).toString('hex'), lovelace: BigInt(value) };
    function put(fields) {
      const next = { ...output, ...fields };
      outputs.set(next.key, Buffer.from(encode([Buffer.from(next.address, 'hex'), next.lovelace])));
    }
    return [{ ...output, put }];
  });
}

const outputAt = (ledger, kind) => find(plainOutputs(ledger).entries(), ({ address }) => address.startsWith(kind))[1];

function addAmount(rows, key, amount) {
  rows.set(key, (rows.get(key) ?? 0n) + amount);
  if (rows.get(key) === 0n) rows.delete(key);
}

/** The key of the row that counts an address's stake. A pointer's numbers have seven bits in each byte. */
function stakeKeyOf(address) {
  const tail = address.slice(PAYMENT_END);
  if (address.startsWith(BASE)) return `01${tail}`;
  const numbers = [0n];
  for (const byte of Buffer.from(tail, 'hex')) {
    numbers.push((numbers.pop() << 7n) | BigInt(byte & 127));
    if (byte < 128) numbers.push(0n);
  }
  return numbers.slice(0, 3).reduce((key, number) => key + number.toString(16).padStart(16, '0'), '');
}

/**
 * Stake is the ada in the outputs that name it, so a lie about it needs one in the outputs too. `newTail` is the end of
 * an address with a stake credential or a pointer that nothing else has.
 */
function stakeInOutputs(kind, newTail) {
  const moveOneAda = (rows, ledger, to) => {
    const output = outputAt(ledger, kind);
    output.put({ lovelace: output.lovelace - ADA });
    output.put({ key: `${NOTHING}0000`, address: to, lovelace: ADA });
    addAmount(rows, stakeKeyOf(output.address), -ADA);
  };
  return {
    changed: (rows, ledger) => moveOneAda(rows, ledger, ENTERPRISE + NOBODY),
    added(rows, ledger) {
      moveOneAda(rows, ledger, kind + NOBODY + newTail);
      addAmount(rows, stakeKeyOf(kind + NOBODY + newTail), ADA);
    },
    missing(rows, ledger) {
      const staked = plainOutputs(ledger).filter(({ address }) => address.startsWith(kind));
      const naming = (key) => staked.filter(({ address }) => stakeKeyOf(address) === key);
      const [key] = find(rows, (amount, name) => amount === naming(name).reduce((sum, one) => sum + one.lovelace, 0n));
      for (const { address, put } of naming(key)) put({ address: ENTERPRISE + address.slice(2, PAYMENT_END) });
      rows.delete(key);
    },
  };
}

/** Takes an output away, and gives its ada to another with the same stake. */
export function hideOutput(ledger, fits = () => true) {
  const outputs = plainOutputs(ledger);
  const heirOf = ({ key, address }) =>
    outputs.find((other) => other.key !== key && other.address.slice(PAYMENT_END) === address.slice(PAYMENT_END));
  const [, gone] = find(outputs.entries(), (output) => fits(output) && heirOf(output));
  heirOf(gone).put({ lovelace: heirOf(gone).lovelace + gone.lovelace });
  ledger.outputs.delete(gone.key);
}

/** For each part, its lies: a row that is `changed`, `added` or `missing`. */
export const LIES = {
  tip: { changed: change((tip) => (tip.block.height += 1n)) },
  parameters: { changed: change((parameters) => (parameters.maxRetirementEpochs += 1n)) },
  'previous parameters': { changed: change((parameters) => (parameters.optimalPoolCount += 1n)) },
  pots: {
    changed: change((pots) => Object.assign(pots, { reserves: pots.reserves - 1n, treasury: pots.treasury + 1n })),
  },
  'fees of the last epoch': { changed: raise },
  nonces: { changed: change((nonces) => (nonces.candidate = NOTHING)) },
  governance: { changed: change((governance) => (governance.constitution.guardrails = NOBODY)) },
  'genesis keys': { changed: change(({ delegates }) => (delegates[0].delegate = NOBODY)) },
  'Byron state': { changed: change(({ active }) => (active[0].delegate = NOBODY)) },
  'reward pot': {
    changed: change((pot) => (pot.toTreasury += 1n)),
    added: add('', { fromReserves: 5n * ADA, fromFees: 0n, toTreasury: ADA }),
    missing(rows, ledger) {
      drop()(rows);
      ledger['rewards in progress'].clear();
    },
  },
  'rewards in progress': amounts(STRANGER),
  'certificate counters': amounts(NOBODY),
  leaders: {
    changed: change((leader) => (leader.stake += 1n)),
    added: add(NOBODY, { stake: ADA, vrfKeyHash: NOTHING }),
    missing: drop(),
  },
  'blocks made': amounts(NOBODY),
  'blocks made in the last epoch': amounts(NOBODY),
  pools: {
    changed: change((pool) => (pool.params.rewardAccount.credential.hash = NOBODY)),
    added: addPool({ futureParams: null, deposit: 0n }),
    missing: merge(['deposit']),
  },
  'VRF keys': amounts(NOTHING),
  'mark pools': stakePools,
  'mark delegators': delegators,
  'set pools': stakePools,
  'set delegators': delegators,
  'go pools': stakePools,
  'go delegators': delegators,
  DReps: {
    changed: change((drep) => (drep.expiry += 1n)),
    added: add(STRANGER, { expiry: 1000n, deposit: 0n, anchor: null }),
    missing: merge(['deposit']),
  },
  proposals: {
    changed: change(({ proposal }) => (proposal.returnAccount.credential.hash = NOBODY)),
    added(rows) {
      const [, open] = find(rows);
      const proposal = { ...open.proposal, deposit: 0n, action: { info: {} }, parent: null };
      rows.set(`${NOTHING}0000`, { ...open, proposal, order: BigInt(rows.size) });
    },
    missing: (rows) => drop(({ order }) => order === BigInt(rows.size - 1))(rows),
  },
  votes: {
    changed: (rows) => rows.set(find(rows)[0], (find(rows)[1] + 1n) % 3n),
    // The key is the action, the voter's role and its credential.
    added: (rows) => rows.set(`${find(rows)[0].slice(0, 68)}01${STRANGER}`, 1n),
    missing: drop(),
  },
  'lingering DRep delegators': {
    added: (rows, { DReps }) => rows.set(find(DReps)[0] + STRANGER, {}),
    missing: drop(),
  },
  'unlisted DRep delegators': {
    added: (rows, { accounts }) => rows.set(find(accounts, ({ drep }, key) => drep && !rows.has(key))[0], {}),
    missing: drop(),
  },
  'instant rewards from the reserves': amounts(STRANGER),
  'instant rewards from the treasury': amounts(STRANGER),
  'pointer stake': stakeInOutputs(POINTER, '010203'),
  stake: stakeInOutputs(BASE, NOBODY),
  accounts: {
    changed: change((account) => (account.drep = { kind: 3n, hash: '00'.repeat(28) })),
    added: add(STRANGER, { deposit: 0n, rewards: 0n, pool: null, drep: null, pointer: null }),
    missing: merge(['deposit', 'rewards']),
  },
  outputs: {
    changed(rows, ledger) {
      const { address, put } = outputAt(ledger, BASE);
      put({ address: BASE + NOBODY + address.slice(PAYMENT_END) });
    },
    added(rows, ledger) {
      const { lovelace, put } = outputAt(ledger, BASE);
      put({ lovelace: lovelace - ADA });
      put({ key: `${NOTHING}0000`, lovelace: ADA });
    },
    missing: (rows, ledger) => hideOutput(ledger),
  },
};

/** The parts whose lies pass the first checks only with a change in a second part, which is named here. */
export const BALANCED_IN = {
  stake: { changed: 'outputs', added: 'outputs', missing: 'outputs' },
  'pointer stake': { changed: 'outputs', added: 'outputs', missing: 'outputs' },
  'reward pot': { missing: 'rewards in progress' },
};

/**
 * Lets `edit` change the ledger (tests/support/snapshot-ledger.js) in any way. Resolves with the new `file`, its
 * `digest`, and the `parts` that differ.
 */
export async function editedSnapshot(file, edit) {
  const [truth, ledger] = [await ledgerOf(file), await ledgerOf(file)];
  edit(ledger, truth);
  return { ...snapshotOf(ledger), parts: PARTS.filter((part) => !isDeepStrictEqual(ledger[part], truth[part])) };
}

/** As `editedSnapshot`, with one of the `LIES`. */
export const falseSnapshot = (file, part, how = Object.keys(LIES[part])[0]) =>
  editedSnapshot(file, (ledger) => LIES[part][how](ledger[part], ledger));
