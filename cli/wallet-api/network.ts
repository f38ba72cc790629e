// /network: where the chain stands, and its parameters.
import type { Era } from '../../workers/protocol';
import { ApiError } from './errors';
import type { Handler } from './request';
import {
  blockReference,
  epochInfo,
  fractionOf,
  percent,
  presentSlot,
  quantity,
  slotReference,
  timeText,
} from './shapes';

const ERAS: Era[] = ['Byron', 'Shelley', 'Allegra', 'Mary', 'Alonzo', 'Babbage', 'Conway'];

export const networkInformation: Handler = async ({ backend }) => {
  const parameters = await backend.wallets.client.parameters();
  const { tip, era, magic, networkId } = parameters;
  const state = backend.state(parameters);
  const networkTip = slotReference(presentSlot(parameters), parameters);
  return {
    sync_progress: state,
    node_tip: blockReference(tip, parameters),
    // Byron's slots were longer, so a chain that is still there cannot tell which slot it is now.
    ...((era !== 'Byron' || state.status === 'ready') && {
      network_tip: networkTip,
      next_epoch: epochInfo(networkTip.epoch_number + 1, parameters),
    }),
    node_era: era.toLowerCase(),
    network_info: { protocol_magic: magic, network_id: networkId === 1 ? 'mainnet' : 'testnet' },
    wallet_mode: 'node',
  };
};

export const networkParameters: Handler = async ({ backend }) => {
  const parameters = await backend.wallets.client.parameters();
  const { epoch, eras, prices } = parameters;
  const starts = new Map(eras.map((start) => [start.era, epochInfo(start.epoch, parameters)]));
  return {
    genesis_block_hash: parameters.genesisHash,
    blockchain_start_time: timeText(parameters.startTime),
    slot_length: quantity(epoch.slotMs / 1000, 'second'),
    epoch_length: quantity(epoch.slots, 'slot'),
    security_parameter: quantity(parameters.securityParam, 'block'),
    active_slot_coefficient: percent(fractionOf(parameters.activeSlotCoefficient)),
    decentralization_level: percent(1 - fractionOf(parameters.decentralisation)),
    desired_pool_number: parameters.optimalPoolCount,
    eras: Object.fromEntries(ERAS.map((era) => [era.toLowerCase(), starts.get(era) ?? null])),
    maximum_collateral_input_count: parameters.maxCollateralInputs,
    minimum_collateral_percentage: parameters.collateralPercentage,
    maximum_token_bundle_size: quantity(parameters.maxValueSize, 'byte'),
    ...(starts.has('Alonzo') && {
      execution_unit_prices: { step_price: fractionOf(prices.steps), memory_unit_price: fractionOf(prices.memory) },
    }),
  };
};

export const latestHeader: Handler = async ({ backend }) => {
  const { tip } = await backend.wallets.client.parameters();
  if (!tip) throw new ApiError(503, 'not_synced', 'The validated chain has no block yet.');
  return { header_hash: tip.hash, slot_no: quantity(tip.slot, 'slot'), block_height: quantity(tip.height, 'block') };
};

/** Perdix asks no time server. */
export const networkClock: Handler = () => ({ status: 'unavailable' });
