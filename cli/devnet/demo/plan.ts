// What the demo network is like.
import type { DevnetPlan } from '../../../workers/protocol';
import { linkTo, POOL_DOCUMENTS } from './names';

const ADA = 1_000_000;

/** In ada and per cent. `stake` stays with the pool for good, beside its share of what the traffic moves about. */
export const DEMO_POOLS = [
  { stake: 3_600_000_000, pledge: 50_000_000, cost: 170, margin: 1 },
  { stake: 4_800_000_000, pledge: 500_000_000, cost: 340, margin: 3 },
  { stake: 2_400_000_000, pledge: 1_000_000, cost: 170, margin: 0 },
  { stake: 1_500_000_000, pledge: 10_000_000, cost: 500, margin: 5 },
  { stake: 900_000_000, pledge: 100_000, cost: 340, margin: 12 },
];

/** Ada that is staked nowhere, without which every pool would be about saturated. */
export const IDLE_ADA = 14_000_000_000;

/** A block every two seconds, and epochs of 100 seconds. */
export const DEMO_PLAN: DevnetPlan & { epochs: number } = {
  seed: 'demo',
  epochs: 8,
  pools: DEMO_POOLS.length,
  poolTerms: DEMO_POOLS.map(({ pledge, cost, margin }, number) => ({
    pledge: pledge * ADA,
    cost: cost * ADA,
    margin: { numerator: margin, denominator: 100 },
    metadata: linkTo(POOL_DOCUMENTS[number]!),
  })),
  securityParam: 5,
  activeSlotCoefficient: { numerator: 1, denominator: 2 },
  txsPerBlock: 1,
};
