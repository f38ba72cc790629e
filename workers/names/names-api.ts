// Names for pools, DReps, proposals and tokens. They come in bulk (docs/reference/names.md), so no request tells a source
// what the user holds.
import type { SourceOptions } from '../sync/sync-api';

/** Whether a pool's ticker or a DRep's name may mislead. */
export interface Resemblance {
  /** How many others that are registered have the same one, or one that looks like it. */
  namesakes: number;
  /** It seems to be in Latin letters, but some are from another alphabet or are invisible. */
  disguised: boolean;
}

/** What a pool's metadata says. Anyone can register any ticker. */
export interface PoolName extends Resemblance {
  ticker: string;
  name: string;
  description: string;
  homepage: string;
}

/** What a DRep's anchor says (CIP-119). Anyone can register any name. */
export interface DRepName extends Resemblance {
  name: string;
  objectives: string;
  motivations: string;
  qualifications: string;
  /** It asks to be left out of lists of DReps. */
  unlisted: boolean;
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
  /**
   * The ids of those whose ticker or name has the text, best match first. Case, accents and look-alike letters make no
   * difference. With `whole`, the text must be all of a pool's ticker or a DRep's name.
   */
  find(text: string, options?: { whole?: boolean }): { pools: string[]; dreps: string[] };
  /** `hash` is the anchor's, in hex. */
  anchor(hash: string): AnchorText | undefined;
  /**
   * The anchor of the governance action `id#index`. For one that closed before this device saw it, the first answer is
   * undefined, and subscribers are called if the store has the transaction that proposed it.
   */
  action(id: string): AnchorText | undefined;
  /** `asset` is `policyHex.nameHex`. The same object comes back until the entry changes. */
  registryEntry(asset: string): RegistryEntry | undefined;
  /** All of them, in no order. Each call parses them anew. */
  registryEntries(): RegistryEntry[];

  /** Reads what this device has kept, once. Until then the look-ups find nothing. It never fails, and makes no request. */
  load(): Promise<void>;
  /** Loads, and reads from the ledger which document belongs to which pool and DRep. Call it after a sync. */
  refresh(): Promise<void>;
  /** Downloads the files that have changed, keeps them, and refreshes. A source that fails or has none is passed over. */
  download(options: SourceOptions): Promise<void>;
  /** As `download`, but it never fails, and asks only if ten minutes have passed. Call it whenever a sync has caught up. */
  keepUp(options: SourceOptions): Promise<void>;
  /** Calls back whenever a look-up may give another answer. Returns what ends that. */
  subscribe(listener: () => void): () => void;
}
