// The demo's governance. An action lives for six epochs, which here is ten minutes, so new ones are proposed for as long as
// the network runs. None can pass, because too little of the voting stake is in favour.
import { setTimeout as sleep } from 'node:timers/promises';
import { Ed25519PrivateKey } from '@cardano-sdk/crypto';
import { encode } from 'cborg';
import type { VoteChoice } from '../../../workers/protocol';
import type { SubmitAnswer } from '../../../workers/sources';
import { fromHex, hash256, Key, toHex } from '../keys';
import type { LiveNetwork } from '../live-network';
import { Payer } from '../payer';
import { ADA, BODY } from '../transaction';
import { linkTo } from './names';
import { DEMO_PLAN } from './plan';
import { TOPICS } from './topics';

/** As in the genesis files. */
const DEPOSIT = { stake: 2n * ADA, proposal: 1000n * ADA };
const CERTIFICATE = { registerAndDelegateVote: 12, authoriseHotKey: 14 };
const VOTER = { committee: 0, drep: 2 };
const VOTE = { no: 0, yes: 1, abstain: 2 };
/** The newest actions then always have two epochs or more to live. */
const EPOCHS_BETWEEN_ROUNDS = 4;
const TOPICS_IN_A_ROUND = 2;
const LOOK_MS = 1000;

const DREPS = ['alice', 'bob'] as const;
/** In per cent. */
const SHARES = { alice: 65n, bob: 35n };

const supporterOf = (drep: string) => Key.named(`${drep}'s supporter`);
const idOf = (answer: SubmitAnswer) => ('id' in answer ? answer.id : undefined);

export class DemoGovernance {
  readonly #network: LiveNetwork;
  readonly #epochSlots: number;
  #rounds = 0;
  #lastEpoch = -Infinity;

  constructor(network: LiveNetwork, epochSlots: number) {
    this.#network = network;
    this.#epochSlots = epochSlots;
  }

  /** Seats the committee, and gives the two DReps this much ada as voting stake, in no pool. They must be registered. */
  async begin(ada: number): Promise<void> {
    await this.#seatCommittee();
    for (const drep of DREPS) {
      const key = supporterOf(drep);
      await this.#network.pay(toHex(key.address(key.hash)), String((BigInt(ada) * ADA * SHARES[drep]) / 100n));
      const certificates = [
        [CERTIFICATE.registerAndDelegateVote, key.credential, Key.named(drep).credential, DEPOSIT.stake],
      ];
      await new Payer(this.#network, key).submit({ certificates, deposit: DEPOSIT.stake });
    }
  }

  /** Proposes the next topics in the present `epoch`, and has the committee and the two DReps vote on them. If the proposal is refused, `run` tries again. */
  async propose(epoch: number): Promise<void> {
    const first = (this.#rounds * TOPICS_IN_A_ROUND) % TOPICS.length;
    const topics = TOPICS.slice(first, first + TOPICS_IN_A_ROUND);
    const proposer = supporterOf('alice');
    const proposals = topics.map(({ action, document }) => {
      const { url, hash } = linkTo(document);
      return [DEPOSIT.proposal, proposer.rewardAddress, action(proposer.rewardAddress), [url, fromHex(hash)]];
    });
    const deposit = DEPOSIT.proposal * BigInt(topics.length);
    const id = idOf(
      await new Payer(this.#network, proposer).submit({ fields: [[BODY.proposals, proposals]], deposit }),
    );
    if (!id) return;
    [this.#lastEpoch, this.#rounds] = [epoch, this.#rounds + 1];

    for (const [index, { votes }] of topics.entries()) {
      const action = [fromHex(id), index];
      await this.#vote(VOTER.committee, Key.named('committee'), action, 'yes');
      for (const drep of DREPS) await this.#vote(VOTER.drep, Key.named(drep), action, votes[drep]);
    }
  }

  /** Keeps actions open until the signal. */
  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      // A full mempool refuses by throwing, and has room again after the next block.
      if (this.#epoch >= this.#lastEpoch + EPOCHS_BETWEEN_ROUNDS) await this.propose(this.#epoch).catch(() => {});
      await sleep(LOOK_MS, undefined, { signal }).catch(() => {});
    }
  }

  #vote(role: number, key: Key, action: unknown[], choice: VoteChoice) {
    const votes = new Map([[[role, key.hash], new Map([[action, [VOTE[choice], null]]])]]);
    return new Payer(this.#network, key).submit({ fields: [[BODY.votes, votes]] });
  }

  /** The cold key of the committee's one member is derived as in engine/forge/keys.cpp. */
  #seatCommittee() {
    const seed = hash256(Buffer.concat([DEMO_PLAN.seed, 'committee cold', 0].map((part) => encode(part))));
    const cold = new Key(Ed25519PrivateKey.fromNormalBytes(seed));
    const certificates = [[CERTIFICATE.authoriseHotKey, cold.credential, Key.named('committee').credential]];
    return new Payer(this.#network, cold).submit({ certificates });
  }

  get #epoch(): number {
    return Math.floor((this.#network.tip?.slot ?? 0) / this.#epochSlots);
  }
}
