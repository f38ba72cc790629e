// The engine's methods (engine/api). `bytes` says what travels beside the JSON.
import type { BenchMethods } from '../bench/methods';
import type {
  Balance,
  Block,
  BlockCheck,
  EpochQuery,
  EpochRow,
  GenesisFiles,
  HistoryEntry,
  HistoryPage,
  NetworkName,
  Refusal,
  SearchResult,
  StageProgress,
  Status,
  Transaction,
  Validation,
} from '../types';

/** A public network, or the text of a cardano-node config.json. */
export type NetworkChoice = { name: NetworkName } | { config: string };

type None = Record<string, never>;

/** Checks the genesis files against the hashes that the network pins, and fails with `input` if they differ. */
type NetworkParams = NetworkChoice & { genesis: GenesisFiles };

export interface Methods extends BenchMethods {
  /** Opens the store, if there is one. Until it has, or `create` has, the methods that need a store fail. */
  open: { params: None; result: { exists: boolean } };
  /** Makes the store, or fails with `input` if it exists for another network. */
  create: { params: NetworkParams; result: None };
  /** Needs no store. `identity` is equal only for the same network. */
  describeNetwork: { params: NetworkParams; result: Status['network'] & { byronEpochSlots: number } };

  /** `held` are the hashes of chunks that were stored but not wholly applied: offer those without their bytes. */
  syncBegin: {
    params: { source: string; validation: Validation; toSlot?: number; keepRefusals: boolean };
    result: { held: string[] };
  };
  /**
   * Hands over the source's next chunk, in chain order; blocks that the store has are passed over. Resolves when
   * there is room for another. `more` is false once the sync has stopped, for whatever reason: call `syncEnd`.
   * bytes in: a mirror's chunk (`zstd`), a block stream (`raw`), or nothing (`held`).
   */
  syncOffer: {
    params: { name: string; now: number } & ({ kind: 'zstd' | 'held'; hash: string } | { kind: 'raw' });
    result: { more: boolean };
  };
  /**
   * Validates and commits what was offered, or with `abort` only what is nearly done. Every `syncBegin` needs one.
   * Fails with `source` if a chunk was damaged, after committing the blocks before it.
   */
  syncEnd: { params: { abort: boolean }; result: { refusal: Refusal | null } };
  /** Not queued behind the `sync…` methods. Null if nothing runs. */
  progress: { params: None; result: StageProgress | null };
  /**
   * Checks in full, from the store's own chunks, what it holds at `consensus`. Resumes where it was stopped. Shows in
   * `progress`, and runs in the queue of the `sync…` methods.
   */
  syncRaise: { params: None; result: { refusal: Refusal | null } };
  /** Makes the running `syncRaise` return soon, and the running sync take no more. */
  interrupt: { params: None; result: None };

  status: { params: None; result: Status };
  epochs: { params: EpochQuery; result: EpochRow[] };
  /** A text that is mistyped, or for another network, fails with `input` and says why. */
  search: { params: { text: string }; result: SearchResult };
  /** `gap` is the address gap of an account key, 20 unless given. */
  balance: { params: { id: string; gap?: number }; result: Balance };
  historyPage: { params: { id: string; gap?: number; cursor?: string; limit: number }; result: HistoryPage };
  /** The balance and the whole history, oldest first, from one state of the store. */
  history: { params: { id: string; gap?: number }; result: Balance & { transactions: HistoryEntry[] } };
  transaction: { params: { id: string; viewer?: string; gap?: number }; result: Transaction | null };
  block: { params: { hash: string } | { height: number }; result: Block | null };

  // The rest need no store.

  /**
   * Makes a mirror's chunk of some blocks, without judging them. Bytes that are not whole
   * CBOR items are counted in `trailingBytes`, and packed too unless `dropTrailing`. Slots are null if no header reads.
   * bytes in: a block stream of at most `MAX_CHUNK_BYTES`. bytes out: the chunk, then its headers file.
   */
  pack: {
    params: { byronEpochSlots: number; level: number; dropTrailing: boolean };
    result: {
      chunk: { hash: string; size: number };
      headers: { hash: string; size: number };
      rawSize: number;
      trailingBytes: number;
      blocks: number;
      firstSlot: number | null;
      lastSlot: number | null;
      lastHash: string | null;
    };
  };
  /** bytes in: the start of a block stream; 16 KiB will do. Null if no header can be read. */
  firstSlot: { params: { byronEpochSlots: number }; result: { slot: number | null } };
  /** The Blake2b-256 hash that names a mirror's file. bytes in: the file. */
  hash: { params: None; result: { hash: string } };
  /** bytes in: a block stream, plain or zstd. */
  checkBlocks: { params: NetworkParams & { source: string; nonce?: string }; result: BlockCheck };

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

/** The most that a chunk may hold, packed or unpacked. Mainnet's largest node chunks are about 95 MiB. */
export const MAX_CHUNK_BYTES = 256 * 1024 * 1024;
