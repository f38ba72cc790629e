// The protocol parameters that are compiled into Scalus's emulator: mainnet's of epoch 616, at protocol 10.
import laterCostModels from '../../cli/devnet/cost-models.json';
import { ADA } from '../support/transactions.js';

export const FEE = { perByte: 44, fixed: 155_381, perScriptByte: 15 };
export const PRICES = { memory: [577, 10_000], steps: [721, 10_000_000] };
export const MOST = { txSize: 16_384, valueSize: 5000, memory: 16_500_000, steps: 10_000_000_000, collateralInputs: 3 };
export const COINS_PER_BYTE = 4310;
export const COLLATERAL_PERCENT = 150;
export const LEAST_POOL_COST = 170 * ADA;
export const RETIREMENT_EPOCHS = 18;
/** Scalus never reads the deposit of a proposal, so that one is the private network's. */
export const DEPOSIT = { key: 2 * ADA, pool: 500 * ADA, drep: 500 * ADA, proposal: 1000 * ADA };

/** Protocol 11 made each model longer, and raised a few costs. These are the costs before that, by position. */
const earlier = (model, length, costs) => Object.assign(laterCostModels[model].slice(0, length), costs);
export const COST_MODELS = {
  PlutusV1: earlier('PlutusV1', 166, { 59: 24_548, 60: 29_498, 61: 38 }),
  PlutusV2: earlier('PlutusV2', 175, { 59: 24_548, 60: 29_498, 61: 38 }),
  PlutusV3: earlier('PlutusV3', 297, { 54: 549, 64: 24_548, 65: 29_498, 66: 38, 119: 549, 135: 549, 146: 549 }),
};
