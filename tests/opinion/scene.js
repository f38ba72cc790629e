// Valid transactions, chosen at random, for the mutations to start from.
import { Tagged } from 'cborg';
import { ADA } from '../support/transactions.js';
import { action, ALWAYS_ABSTAIN, ANCHOR, certificate, VOTER } from './certificates.js';
import { key } from './owners.js';
import { DEPOSIT } from './parameters.js';
import { ACCOUNTS, COSIGNERS, DREP, KEYS, MULTISIG, POLICY, POOL, PROGRAMS, REWARDS, SCRIPT_DREP } from './state.js';
import { Transaction, unitOf } from './transaction.js';

/** A transaction that is being mutated, with the random choices and the ledgers' state to do it with. */
export class Scene {
  constructor(ledgers, random) {
    Object.assign(this, ledgers, random);
    this.tx = new Transaction(this.oneOf(...KEYS));
    this.#payOrdinarily();
  }

  maybe(change) {
    if (this.below(2)) change();
  }

  /** One that has no output and no account. */
  stranger() {
    return key(this.bytes(8).toString('hex'));
  }

  /** A coin of the group that the transaction does not use yet. */
  coin(group, suits = () => true) {
    const { inputs, references, collateral } = this.tx;
    const used = [...inputs, ...references, ...collateral];
    return this.oneOf(...this.coins[group].filter((coin) => suits(coin) && !used.includes(coin)));
  }

  holderOf({ hash }) {
    return this.coin('holders', ({ holds }) => holds.hash.equals(hash));
  }

  /** Plutus data. */
  data(depth = 2) {
    const inner = () => this.data(depth - 1);
    const leaves = [() => this.below(2 ** 40) - 2 ** 39, () => this.bytes(this.below(65))];
    const branches = [
      () => this.some(3, inner),
      () => new Tagged(121 + this.below(7), this.some(3, inner)),
      () => new Map(this.some(3, (_, at) => [9 - at, inner()])),
    ];
    return this.oneOf(...leaves, ...(depth > 0 ? branches : []))();
  }

  /** In one of the three forms that auxiliary data has had. */
  attach(value) {
    const metadata = new Map([[this.below(2 ** 32), value]]);
    this.tx.auxiliary = this.oneOf(metadata, [metadata, []], new Tagged(259, new Map([[0, metadata]])));
  }

  /**
   * Makes the transaction run one of `PROGRAMS`, with collateral, and returns the run. A spent output has the hash of a
   * `datum`, an `inline` one, or `none`.
   */
  run(name, { language = this.oneOf(1, 2, 3), purpose = this.purpose(), form = 'datum' } = {}) {
    const { tx } = this;
    const { spending, other } = PROGRAMS[language][name];
    const formOf = (coin) => ['datum', 'inline'].find((field) => field in coin) ?? 'none';
    const run = {
      spend: () => tx.spend(this.coin('locked', (coin) => coin.owner === spending && formOf(coin) === form)),
      mint: () => tx.issue(other, { Made: 1 + this.below(1000) }),
      certify: () => tx.certify(certificate.delegate(other, POOL), { by: other }),
      withdraw: () => tx.withdraw(other, 0),
    }[purpose]();
    run.data = this.data();
    if (tx.collateral.length === 0) tx.pledge(this.coin('plain'));
    return run;
  }

  purpose() {
    return this.oneOf('spend', 'mint', 'certify', 'withdraw');
  }

  /** Takes a script from a reference input in place of the witnesses. */
  referTo(script) {
    this.tx.references.push(this.holderOf(script));
    this.tx.scripts.delete(script);
  }

  /** Signs with so many of the three keys of `MULTISIG`, which needs two. */
  signMultisig(count) {
    const first = this.below(3);
    for (let at = 0; at < count; at++) this.tx.signers.add(COSIGNERS[(first + at) % 3]);
  }

  /** Adds some of what a script of that language may see. */
  enrich(language) {
    const { tx } = this;
    const [by, other] = [this.stranger(), this.stranger()];
    const additions = [
      // Scalus misplaces a script's withdrawal among those of keys, which has an aim of its own.
      () => tx.withdrawals.length === 0 && tx.withdraw(ACCOUNTS.rewarded, REWARDS),
      () => tx.certify(certificate.registerAsShelley(other), { deposit: DEPOSIT.key }),
      () => tx.certify(certificate.register(by), { by, deposit: DEPOSIT.key }),
      () =>
        tx.certify(certificate.deregister(ACCOUNTS.withoutDRep), { by: ACCOUNTS.withoutDRep, deposit: -DEPOSIT.key }),
      () => tx.certify(certificate.registerPool(by, { account: by.account() }), { by, deposit: DEPOSIT.pool }),
      () => tx.pay({ owner: by, datum: this.data() }),
    ];
    if (language >= 2) {
      additions.push(
        () => tx.pay({ owner: by, inline: this.data(), holds: this.oneOf(MULTISIG, SCRIPT_DREP) }),
        () => tx.references.push(this.coin('withDatum')),
      );
    }
    if (language >= 3) {
      additions.push(
        () => tx.certify(certificate.delegateBoth(ACCOUNTS.empty, POOL, ALWAYS_ABSTAIN), { by: ACCOUNTS.empty }),
        () => tx.certify(certificate.registerDRep(other), { by: other, deposit: DEPOSIT.drep }),
        () => tx.vote(VOTER.pool, POOL, this.proposal, this.below(3)),
        () => tx.vote(VOTER.drep, DREP, this.proposal, this.below(3)),
        () => tx.propose(DEPOSIT.proposal, ACCOUNTS.empty.account(), this.#action(), ANCHOR),
        () => tx.certify(certificate.updateDRep(DREP), { by: DREP }),
        () => this.#registerAndDelegate(),
        () => (tx.fields.donation = 1 + this.below(ADA)),
      );
    }
    for (const add of additions) if (this.below(3) === 0) add();
  }

  #registerAndDelegate() {
    const [by, drep] = [this.stranger(), this.oneOf(ALWAYS_ABSTAIN, DREP.credential, SCRIPT_DREP.credential)];
    const chosen = this.oneOf(
      certificate.registerAndDelegate(by, POOL),
      certificate.registerAndDelegateVote(by, drep),
      certificate.registerAndDelegateBoth(by, POOL, drep),
    );
    this.tx.certify(chosen, { by, deposit: DEPOSIT.key });
  }

  /** A governance action. Those that Scalus translates wrongly are left to aims/contexts.js. */
  #action() {
    const ratio = () => new Tagged(30, [1 + this.below(10), 11]);
    const [feePerByte, poolInfluence, prices, txBudget] = [0, 9, 19, 20];
    const changes = [
      [txBudget, [1 + this.below(1e7), 1 + this.below(1e10)]],
      [prices, [ratio(), ratio()]],
      [poolInfluence, ratio()],
      [feePerByte, this.below(100)],
    ];
    const members = () => this.some(1, () => [this.below(2), this.bytes(28)]);
    return this.oneOf(
      action.changeParameters(new Map(changes.slice(this.below(changes.length)))),
      action.payFromTreasury([ACCOUNTS.empty, ACCOUNTS.rewarded].map((who) => [who.account(), 1 + this.below(ADA)])),
      action.noConfidence(),
      action.updateCommittee(
        members(),
        members().map((member) => [member, 50 + this.below(50)]),
        ratio(),
      ),
      action.inform(),
    );
  }

  /** Nothing here is hidden from a Plutus V1 script. */
  #payOrdinarily() {
    const { tx, slot } = this;
    Object.assign(tx, {
      feeAbove: 100 + this.below(50_000),
      collateralAbove: this.oneOf(null, this.below(ADA)),
      statesCollateral: this.oneOf(true, false),
      tagsSets: this.oneOf(true, false),
      listsRedeemers: this.oneOf(true, false),
    });
    for (let count = 1 + this.below(3); count > 0; count--) tx.spend(this.coin('plain'));
    this.some(3, () => {
      const owner = this.stranger();
      const address = this.oneOf(owner.address(), owner.stakedAddress(this.oneOf(ACCOUNTS.empty, MULTISIG)));
      tx.pay({ address, lovelace: 2 * ADA + this.below(100 * ADA), asMap: this.oneOf(true, false) });
    });
    this.maybe(() => {
      tx.spend(this.coin('withTokens'));
      tx.pay({ owner: this.stranger(), tokens: { [unitOf(POLICY, 'Gem')]: 1 + this.below(900) } });
    });
    this.maybe(() => tx.issue(POLICY, { [`New ${this.below(100)}`]: 1 + this.below(2 ** 40) }));
    this.maybe(() => this.attach(this.oneOf('Hello', this.below(1000), [this.bytes(20)], new Map([['a', -1]]))));
    this.maybe(() => (tx.fields.from = slot - this.below(100)));
    this.maybe(() => (tx.fields.until = slot + 1 + this.below(20)));
    this.maybe(() => (tx.fields.network = 0));
    this.maybe(() => (tx.fields.requiredSigners = [tx.inputs[0].owner.hash]));
  }
}
