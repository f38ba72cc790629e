// Names for pools, DReps, proposals and tokens. They come in bulk (docs/reference/names.md), so no request tells a source
// what the user holds.
import type { SourceOptions } from '../sync/sync-api';

/** What a pool's metadata says. Anyone can register any ticker. */
export interface PoolName {
  ticker: string;
  name: string;
  description: string;
  homepage: string;
  /** How many other registered pools have this ticker, or one that looks like it. */
  namesakes: number;
}

/** What a DRep's anchor says (CIP-119). Anyone can register any name. */
export interface DRepName {
  name: string;
  objectives: string;
  motivations: string;
  qualifications: string;
  /** How many other registered DReps have this name, or one that looks like it. */
  namesakes: number;
}

/** What the anchor of a proposal (CIP-108) or of anything else (CIP-100) says. A part that it lacks is empty. */
export interface AnchorText {
  title: string;
  abstract: string;
  motivation: string;
  rationale: string;
  comment: string;
}

/** A token's entry in the registry (CIP-26) as a source gave it, without its logo. Nothing in it has been checked. */
export interface RegistryEntry {
  /** The policy's hash and the token's name, in hex. */
  subject: string;
  [property: string]: unknown;
}

/**
 * `pool`, `drep` and `anchor` answer only from a document that has the hash which the ledger states, so a forged one gives
 * undefined. Their texts hold no control characters. They are never markup.
 */
export interface Names {
  /** `id` is in Bech32. */
  pool(id: string): PoolName | undefined;
  /** `id` is in Bech32, as CIP-129 spells it. */
  drep(id: string): DRepName | undefined;
  /** `hash` is the anchor's, in hex. */
  anchor(hash: string): AnchorText | undefined;
  /** `asset` is `policyHex.nameHex`. The same object comes back until the entry's file is replaced. */
  registryEntry(asset: string): RegistryEntry | undefined;

  /** Reads what this device has kept, once. Until then the look-ups find nothing. It never fails, and makes no request. */
  load(): Promise<void>;
  /** Loads, and reads from the ledger which document belongs to which pool and DRep. Call it after a sync. */
  refresh(): Promise<void>;
  /** Downloads the files that have changed, keeps them, and refreshes. A source that fails or has none is passed over. */
  download(options: SourceOptions): Promise<void>;
  /** Calls back whenever a look-up may give another answer. Returns what ends that. */
  subscribe(listener: () => void): () => void;
}
