// Valid transactions are mutated to aim at one rule each, and our engine and Scalus must give the same verdict.
// For other seeds, and more of them:
//   PERDIX_OPINION_SEED=7 PERDIX_OPINION_ROUNDS=20 npx vitest run tests/opinion/mutations
import { afterAll, beforeAll, expect, test } from 'vitest';
import { seeded } from '../support/seeded.js';
import { EITHER } from './aims/aim.js';
import contexts from './aims/contexts.js';
import plutus from './aims/plutus.js';
import staking from './aims/staking.js';
import value from './aims/value.js';
import witnesses from './aims/witnesses.js';
import { DIFFERENCES } from './differences.js';
import { openLedgers } from './ledgers.js';
import { Scene } from './scene.js';

const SEED = process.env.PERDIX_OPINION_SEED ?? '1';
const ROUNDS = Number(process.env.PERDIX_OPINION_ROUNDS ?? 1);
const AIMS = [...value, ...witnesses, ...staking, ...plutus, ...contexts];

let ledgers;
/** By the bytes of each transaction that was compared: what our engine said, and whether a difference is pinned. */
const compared = new Map();

beforeAll(async () => void (ledgers = await openLedgers()));
afterAll(async () => {
  await ledgers?.user.close();
  if (ROUNDS === 1) return;
  const count = (counts) => [...compared.values()].filter(counts).length;
  const [accepted, pinned] = [count(({ rule }) => rule === null), count(({ pinned }) => pinned)];
  console.log(
    `${compared.size} distinct transactions, for ${AIMS.length} aims: ${accepted} accepted, ${pinned} pinned.`,
  );
});

/** Returns the rule that our engine names, or null. */
async function compare(aim, round) {
  const scene = new Scene(ledgers, seeded(`${SEED}/${aim.name}/${round}`));
  aim.mutate(scene);
  const { bytes } = scene.tx.build();
  const [ours, theirs] = [await ledgers.check(bytes), ledgers.scalus.judge(bytes)];
  const report = `Seed ${SEED}, round ${round}.\nOurs: ${ours.message}\nScalus: ${theirs.message}\n`;

  const aimedAt = aim.rule === EITHER ? [null, 'ValidationTagMismatch'] : [aim.rule];
  expect(aimedAt, `The aimed rule was not reached. ${report}`).toContain(ours.rule);
  const pinned = DIFFERENCES.get(aim.name);
  if (pinned) expect(theirs.rules, `Pinned: ${pinned.reason} (${pinned.haskell}). ${report}`).toEqual(pinned.rules);
  else if (ours.rule) expect(theirs.rules, report).toContain(ours.rule);
  else expect(theirs.rules, report).toEqual([]);

  compared.set(bytes.toString('base64'), { rule: ours.rule, pinned });
  return ours.rule;
}

test('our engine is at the protocol of Scalus, and each pinned difference names one aim', async () => {
  expect((await ledgers.user.client.parameters()).protocol.major).toBe(10);
  const names = AIMS.map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  expect(names).toEqual(expect.arrayContaining([...DIFFERENCES.keys()]));
});

test.for(AIMS.map((aim) => [aim.name, aim]))('%s', async ([, aim]) => {
  const verdicts = new Set();
  // Where the outcome is left to chance, both must be seen. Thirty alike in a row would mean that it is not by chance.
  const wantsMore = (round) => aim.rule === EITHER && verdicts.size < 2 && round < 30;
  for (let round = 0; round < ROUNDS * (aim.weight ?? 1) || wantsMore(round); round++) {
    verdicts.add(await compare(aim, round));
  }
  expect(verdicts.size).toBe(aim.rule === EITHER ? 2 : 1);
});
