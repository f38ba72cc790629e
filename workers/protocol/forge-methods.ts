// The engine's methods for private networks (engine/devtools/forge_methods.cpp).
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';
import { Status } from './status';
import { GenesisFiles, None } from './values';

const Ratio = object({
  numerator: integer,
  denominator: integer,
});

/** As `forge::Plan`, which has the defaults and the limits (docs/reference/devnet.md). */
export const DevnetPlan = object({
  seed: v.optional(v.string()),
  pools: v.optional(integer),
  accounts: v.optional(integer),
  genesisOutputs: v.optional(integer),
  securityParam: v.optional(integer),
  activeSlotCoefficient: v.optional(Ratio),
  epochSlots: v.optional(integer),
  txsPerBlock: v.optional(integer),
  /** In seconds since 1970. */
  startTime: v.optional(integer),
  fromByron: v.optional(v.boolean()),
  costModels: v.optional(object(v.entriesFromList(['PlutusV1', 'PlutusV2', 'PlutusV3'], v.array(integer)))),
  poolTerms: v.optional(
    v.array(
      object({
        pledge: integer,
        cost: integer,
        margin: Ratio,
        metadata: v.optional(object({ url: v.string(), hash: v.string() })),
      }),
    ),
  ),
});
export type DevnetPlan = Infer<typeof DevnetPlan>;

const Violation = object({
  rule: v.string(),
  reason: v.string(),
});

export const FORGE_METHODS = {
  /**
   * Starts a private network, in place of any earlier one. `endSlot` is the first after its `epochs`. Given `endsAt`,
   * in seconds since 1970, the network starts so long ago that `endSlot` begins then.
   */
  forgeBegin: {
    params: object({ ...DevnetPlan.entries, epochs: integer, endsAt: v.optional(integer) }),
    result: object({
      config: v.string(),
      genesis: GenesisFiles,
      byronEpochSlots: integer,
      /** After Byron. */
      epochSlots: integer,
      /** 1/f, rounded up. */
      slotsPerBlock: integer,
      endSlot: integer,
      endTime: integer,
      stakeAddress: v.string(),
    }),
  },
  /**
   * Forges a bounded batch of the blocks before a slot: call again until `nextSlot` reaches it. The counts of blocks
   * and transactions are the batch's, and `included` has the ids of those from `forgeSubmit` and `forgePay`.
   * bytes out: a block stream.
   */
  forgeBlocks: {
    params: object({ beforeSlot: integer, mostBlocks: v.optional(integer) }),
    result: object({
      ...v.pick(Status, ['tip', 'utxos', 'utxoLovelace']).entries,
      blocks: integer,
      transactions: integer,
      included: v.array(v.string()),
      nextSlot: integer,
      protocolMajor: integer,
    }),
  },

  /** Keeps a copy of the chain as it stands, without the transactions that wait for a block. */
  forgeKeep: { params: object({ name: v.string() }), result: None },
  /** Goes on from a kept copy, which stays kept. What follows is a fork once it is forged differently. */
  forgeRestore: {
    params: object({ name: v.string() }),
    result: object({ ...v.pick(Status, ['tip']).entries, nextSlot: integer }),
  },
  forgeForget: { params: object({ name: v.string() }), result: None },
  /** From now on only these pools make blocks, numbered from 0. */
  forgeLimit: { params: object({ pools: v.array(integer) }), result: None },
  /** Leaves the slots before this one empty. */
  forgeSkip: { params: object({ toSlot: integer }), result: None },

  /**
   * Checks a transaction by every rule, and keeps it for the next block in which it is valid. Fails with `source` if
   * too many wait. bytes in: the transaction.
   */
  forgeSubmit: { params: None, result: v.union([object({ id: v.string() }), Violation]) },
  /**
   * Submits a payment from the network's own wallet to an address, in Bech32 or hex. `payer` is the address of its
   * first input. bytes out: the transaction.
   */
  forgePay: {
    params: object({ address: v.string(), lovelace: v.string() }),
    result: v.union([object({ id: v.string(), payer: v.string() }), Violation]),
  },
  /** What an account could withdraw after the last block. */
  forgeRewards: { params: object({ stakeKeyHash: v.string() }), result: object({ lovelace: v.string() }) },
  /** Makes the next block invalid: it gets a transaction without its witnesses. */
  forgeSpoil: { params: None, result: None },
};
