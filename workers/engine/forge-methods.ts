// The engine's methods for private networks (engine/api/forge_methods.cpp).
import type { GenesisFiles, Status } from '../types';

export interface ForgeMethods {
  /** Starts a private network, in place of any earlier one. `endSlot` is the first after its `epochs`. */
  forgeBegin: {
    params: DevnetPlan & { epochs: number };
    result: {
      config: string;
      genesis: GenesisFiles;
      byronEpochSlots: number;
      endSlot: number;
      endTime: number;
      stakeAddress: string;
    };
  };
  /**
   * Forges a bounded batch of the blocks before a slot: call again until `nextSlot` reaches it. The counts of blocks
   * and transactions are the batch's. bytes out: a block stream.
   */
  forgeBlocks: {
    params: { beforeSlot: number };
    result: Pick<Status, 'tip' | 'utxos' | 'utxoLovelace'> & {
      blocks: number;
      transactions: number;
      nextSlot: number;
      protocolMajor: number;
    };
  };
}

/** As `forge::Plan`, which has the defaults and the limits (docs/devnet.md). */
export interface DevnetPlan {
  seed?: string;
  pools?: number;
  accounts?: number;
  genesisOutputs?: number;
  securityParam?: number;
  activeSlotCoefficient?: { numerator: number; denominator: number };
  epochSlots?: number;
  txsPerBlock?: number;
  /** In seconds since 1970. */
  startTime?: number;
  fromByron?: boolean;
}
