// Our engine and Scalus, on one state with the same parameters. Scalus's parameters cannot be set, so a private network is
// forged to match them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withForge } from '../support/forks.js';
import { blake2b256 } from '../support/mirror.js';
import { ADA, hex } from '../support/transactions.js';
import { walletsOn } from '../support/wallets.js';
import { COST_MODELS, MOST } from './parameters.js';
import { Scalus } from './scalus.js';
import { BANK, setUp } from './state.js';

/** A network that starts in Byron is at protocol 10 in epochs 11 and 12. The state is set up in the first. */
export const EPOCH = 12;
export const EPOCH_SLOTS = 40;
const BYRON = { slots: 2 * EPOCH_SLOTS, slotMs: 20_000 };
const FUNDS = 1_000_000 * ADA;
const PLAN = {
  fromByron: true,
  securityParam: 4,
  activeSlotCoefficient: { numerator: 1, denominator: 1 },
  pools: 1,
  txsPerBlock: 0,
  startTime: 1_600_000_000,
  costModels: COST_MODELS,
};

/** The forger has no option for this limit. Its blocks stay valid, since none of them depends on Alonzo's genesis hash. */
function raiseMemoryLimit({ network, node, config }) {
  const alonzo = JSON.parse(network.genesis.alonzo);
  alonzo.maxTxExUnits.exUnitsMem = MOST.memory;
  network.genesis.alonzo = JSON.stringify(alonzo);
  const AlonzoGenesisHash = blake2b256(Buffer.from(network.genesis.alonzo));
  network.config = JSON.stringify({ ...JSON.parse(network.config), AlonzoGenesisHash });
  writeFileSync(join(node, 'alonzo-genesis.json'), network.genesis.alonzo);
  writeFileSync(config, network.config);
}

async function forgeState(forge) {
  async function growInto(epoch, chain) {
    while ((chain.tip?.slot ?? 0) < epoch * EPOCH_SLOTS) chain = await forge.grow(chain, 5);
    return chain;
  }
  const early = await growInto(EPOCH - 1, forge.origin);
  const funded = await forge.grow(early, 1, { pay: FUNDS, to: BANK.address().toString('hex') });
  const state = setUp({ id: hex(funded.payment.id), index: 0, owner: BANK, lovelace: FUNDS }, EPOCH - 1);
  // They fill several blocks.
  const chain = await growInto(EPOCH, await forge.grow(funded, 10, { submit: state.transactions }));
  raiseMemoryLimit(forge);
  const { folder } = await forge.mirror(chain, chain.blocks.length);
  return { state, slot: chain.tip.slot + 1, source: { url: folder, config: forge.config } };
}

/** Both judge at `slot`, which begins at `now`. `user` is from `walletsOn`, and must be closed. */
export async function openLedgers() {
  const { state, slot, source } = await withForge(forgeState, PLAN);
  const firstTime = 1000 * PLAN.startTime + BYRON.slots * BYRON.slotMs;
  const now = firstTime + 1000 * (slot - BYRON.slots);
  const user = await walletsOn(source);

  async function check(bytes) {
    try {
      const { violation, ...rest } = await user.client.checkTransaction(bytes.toString('hex'), { now });
      return { ...rest, rule: violation?.rule ?? null, message: violation?.message };
    } catch (error) {
      if (error.kind !== 'input') throw error;
      return { rule: 'DeserialiseFailure', message: error.message };
    }
  }

  const scalusWith = (changes) => new Scalus({ ...state, ...changes }, { firstSlot: BYRON.slots, firstTime, slot });
  return { ...state, slot, now, user, check, scalus: scalusWith({}), scalusWith };
}
