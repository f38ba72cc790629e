// The demo's past: what its wallet, and the people around it, did in each epoch. Every transaction goes through the
// network's mempool, as a stranger's does.
import { ready } from '@cardano-sdk/crypto';
import { bech32 } from '@scure/base';
import { PerdixError } from '../../../workers/base';
import type { SubmitAnswer } from '../../../workers/sources';
import { Key, fromHex, toHex } from '../keys';
import type { ForgedNetwork } from '../clock';
import type { LiveNetwork } from '../live-network';
import { Payer } from '../payer';
import { ADA, type Order, type Output, type Tokens } from '../transaction';
import { failScript } from './failed-script';
import type { DemoGovernance } from './governance';
import { DREP_DOCUMENTS, linkTo } from './names';
import { DEMO_POOLS, IDLE_ADA } from './plan';
import { Purse } from './purse';
import { handle, honey, prints, type To } from './tokens';

const CERTIFICATE = { registerAndDelegate: 13, registerDRep: 16 };
/** As in the genesis files. */
const DEPOSIT = { stake: 2n * ADA, drep: 500n * ADA };

type Step = () => Promise<unknown>;

async function taken(submission: Promise<SubmitAnswer>): Promise<string> {
  const answer = await submission;
  if ('id' in answer) return answer.id;
  throw new PerdixError('internal', `The demo's own transaction was refused: ${answer.reason}`);
}

const tokensOf = ({ policy }: Key, quantities: Record<string, bigint>): Tokens =>
  Object.fromEntries(Object.entries(quantities).map(([name, count]) => [policy + toHex(Buffer.from(name)), count]));

/** In the order of the plan. */
function genesisPools({ genesis }: ForgedNetwork) {
  const { staking } = JSON.parse(genesis.shelley) as { staking: { pools: Record<string, { owners: [string] }> } };
  return Object.entries(staking.pools).map(([id, { owners }]) => ({ id: fromHex(id), owner: fromHex(owners[0]) }));
}

/** Forges the first epochs, and resolves with the demo wallet's stake address. */
export async function tellStory(
  network: LiveNetwork,
  forged: ForgedNetwork,
  governance: DemoGovernance,
): Promise<string> {
  await ready();
  const purse = new Purse();
  const { stakeKey } = purse;
  const person = (name: string) => new Payer(network, Key.named(name));
  const [bank, orchard, museum, alice, bob] = [
    person('bank'),
    person('orchard'),
    person('museum'),
    person('alice'),
    person('bob'),
  ];
  const pools = genesisPools(forged);

  const payment = ({ key }: Payer, lovelace: bigint, tokens?: Tokens) => ({ address: key.address(), lovelace, tokens });
  const own = (lovelace: bigint, tokens?: Tokens): Output => ({ address: purse.freshAddress(), lovelace, tokens });
  const spend = (order: Order) => taken(network.submit(purse.spend(order).bytes));
  async function receive(from: Payer, lovelace: bigint, message?: string[], minted: Record<string, bigint> = {}) {
    const output = own(lovelace, tokensOf(from.key, minted));
    purse.note(await taken(from.pay(output, message)), 0, output);
  }
  async function collect(from: Payer, orderOf: (by: Key, to: To) => Order) {
    const order = orderOf(from.key, own);
    const id = await taken(from.submit(order));
    order.payments?.forEach((output, index) => purse.note(id, index, output));
  }
  async function collectMore() {
    const handles = person('handles');
    await collect(orchard, honey);
    await collect(handles, (by, to) => handle(by, to, 'partridge'));
    await taken(handles.submit(handle(handles.key, (...value) => payment(alice, ...value), 'alice')));
  }
  async function settleStake() {
    const park = (ada: number, stake?: Uint8Array) =>
      taken(network.pay(toHex(bank.key.address(stake)), String(BigInt(ada) * ADA)));
    for (const [number, { stake }] of DEMO_POOLS.entries()) await park(stake, pools[number]?.owner);
  }
  function registerDRep(drep: Payer, document: string) {
    const { url, hash } = linkTo(document);
    const certificates = [[CERTIFICATE.registerDRep, drep.key.credential, DEPOSIT.drep, [url, fromHex(hash)]]];
    return taken(drep.submit({ certificates, deposit: DEPOSIT.drep }));
  }
  function delegate() {
    const choices = [pools[0]?.id, alice.key.credential];
    const certificates = [[CERTIFICATE.registerAndDelegate, stakeKey.credential, ...choices, DEPOSIT.stake]];
    return spend({ certificates, deposit: DEPOSIT.stake, signers: [stakeKey] });
  }
  function mint() {
    const tokens = tokensOf(stakeKey, { 'Thank-you note': 50n });
    return spend({ mint: { by: stakeKey, tokens }, payments: [own(2n * ADA, tokens)], message: ['My own token'] });
  }
  async function withdraw() {
    await spend({ withdrawal: { from: stakeKey, lovelace: await network.rewardsOf(toHex(stakeKey.hash)) } });
  }

  // A stake that is delegated in epoch 0 is first rewarded as epoch 4 begins.
  const epochs: Step[][] = [
    [
      settleStake,
      () =>
        Promise.all([registerDRep(alice, DREP_DOCUMENTS.alice), registerDRep(bob, DREP_DOCUMENTS.bob)]).then(() =>
          governance.begin(IDLE_ADA),
        ),
      () => receive(bank, 25_000n * ADA, ['Welcome to the Perdix demo.', 'This ada is worth nothing, so spend it!']),
      delegate,
    ],
    [
      () => receive(orchard, 3n * ADA, ['Your share of the harvest'], { Pear: 1200n, Acorn: 75_000n }),
      () => spend({ payments: [payment(alice, 4_200n * ADA)], message: ['Rent for the hedgerow'] }),
    ],
    [() => spend({ payments: [own(5_000n * ADA), own(5n * ADA)], message: ['Put aside for winter'] }), mint],
    [
      () => receive(alice, 8_750_500_000n, ['Invoice 1042, paid with thanks']),
      () => spend({ payments: [payment(bob, 2n * ADA, tokensOf(orchard.key, { Pear: 200n }))], message: ['For jam'] }),
    ],
    [() => collect(museum, prints), () => taken(network.submit(failScript(purse).bytes))],
    [() => spend({ payments: [payment(alice, 1_250n * ADA), payment(bob, 1_849_990_000n)] }), collectMore],
    [withdraw, () => receive(bob, 640n * ADA)],
    [() => receive(orchard, 1_500n * ADA, ['Second harvest'], { Pear: 350n }), () => governance.propose(7)],
  ];

  for (const [epoch, steps] of epochs.entries()) {
    // Spread over the epoch, with time for a block after each.
    const spacing = Math.floor(forged.epochSlots / (steps.length + 1));
    for (const [turn, step] of steps.entries()) {
      await network.forgeBefore(epoch * forged.epochSlots + (turn + 1) * spacing - Math.floor(spacing / 2));
      await step();
    }
  }
  return bech32.encode('stake_test', bech32.toWords(stakeKey.rewardAddress), false);
}
