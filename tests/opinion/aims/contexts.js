// What a Plutus script is told about its transaction.
import { Tagged } from 'cborg';
import { ADA } from '../../support/transactions.js';
import { action, ANCHOR } from '../certificates.js';
import { DEPOSIT } from '../parameters.js';
import { program } from '../programs.js';
import { ACCOUNTS } from '../state.js';
import { accepted, EITHER, pair } from './aim.js';

/** These are repeated more often, because each shows a difference in the context only half of the time. */
const hashed = [2, 3].flatMap((language) =>
  ['spend', 'mint', 'certify', 'withdraw'].map((purpose) => ({
    name: `the hash of a V${language} script's context, to ${purpose}`,
    rule: EITHER,
    weight: 5,
    mutate(s) {
      const { owner } = s.run('hashes', { language, purpose, form: s.oneOf('datum', 'inline') });
      s.maybe(() => s.referTo(owner));
      s.enrich(language);
    },
  })),
);

const constr = (tag, ...fields) => new Tagged(121 + tag, fields);
const NOTHING = constr(1);
const NO_NAME = Buffer.alloc(0);
const POINTER_ADDRESS = 0x40;
const POOL_INFLUENCE = 9;

/** Runs a script that succeeds only if it sees `expected`. That is written here as Haskell's TxInfo modules make it. */
function expectToSee(s, name, expected) {
  s.tx.pledge(s.coin('plain'));
  s.tx.issue(program(name, 3), { Made: 1 }).data = expected;
}

function expectOutput(s, address, [hash, stake], lovelace = 2 * ADA) {
  s.tx.outputs.unshift({ address, lovelace: 2 * ADA });
  const value = new Map([[NO_NAME, new Map([[NO_NAME, lovelace]])]]);
  expectToSee(s, 'expectsOutput', constr(0, constr(0, constr(0, hash), stake), value, constr(0), NOTHING));
}

function expectProposal(s, proposed, expected) {
  s.tx.propose(DEPOSIT.proposal, ACCOUNTS.empty.account(), proposed, ANCHOR);
  expectToSee(s, 'expectsProposal', constr(0, DEPOSIT.proposal, constr(0, ACCOUNTS.empty.hash), expected));
}

const half = (factor) => new Tagged(30, [factor, 2 * factor]);

const spelledOut = [
  ...pair('ValidationTagMismatch', 'a script sees an output', (s, spoiled) => {
    const owner = s.stranger();
    expectOutput(s, owner.address(), [owner.hash, NOTHING], 2 * ADA + Number(spoiled));
  }),
  ...pair('ValidationTagMismatch', 'a script sees a proposal', (s, spoiled) =>
    expectProposal(s, spoiled ? action.noConfidence() : action.inform(), constr(6)),
  ),
  accepted('a script sees a pointer address', (s) => {
    const [hash, pointer] = [s.bytes(28), [0, 1, 2].map(() => s.below(128))];
    expectOutput(s, Buffer.of(POINTER_ADDRESS, ...hash, ...pointer), [hash, constr(0, constr(1, ...pointer))]);
  }),
  accepted('a script sees a new constitution', (s) =>
    expectProposal(s, action.newConstitution(null), constr(5, NOTHING, constr(0, NOTHING))),
  ),
  accepted("a script sees a committee's threshold in lowest terms", (s) =>
    expectProposal(
      s,
      action.updateCommittee([], [], half(2 + s.below(50))),
      constr(4, NOTHING, [], new Map(), constr(0, 1, 2)),
    ),
  ),
  accepted('a script sees a parameter in lowest terms', (s) =>
    expectProposal(
      s,
      action.changeParameters(new Map([[POOL_INFLUENCE, half(2 + s.below(50))]])),
      constr(0, NOTHING, new Map([[POOL_INFLUENCE, [1, 2]]]), NOTHING),
    ),
  ),
  accepted("a script sees a committee's removed scripts before its keys", (s) => {
    const [key, script] = [s.bytes(28), s.bytes(28)];
    const removed = [key, script].map((hash, isScript) => [isScript, hash]);
    const seen = [constr(1, script), constr(0, key)];
    expectProposal(
      s,
      action.updateCommittee(removed, [], half(1)),
      constr(4, NOTHING, seen, new Map(), constr(0, 1, 2)),
    );
  }),
  accepted("a script sees a committee's added scripts before its keys", (s) => {
    const [key, script] = [s.bytes(28), s.bytes(28)];
    const added = [
      [[0, key], 50],
      [[1, script], 60],
    ];
    const seen = new Map([
      [constr(1, script), 60],
      [constr(0, key), 50],
    ]);
    expectProposal(s, action.updateCommittee([], added, half(1)), constr(4, NOTHING, [], seen, constr(0, 1, 2)));
  }),
];

export default [...hashed, ...spelledOut];
