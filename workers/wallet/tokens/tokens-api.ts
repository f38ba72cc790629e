// What the wallet knows of tokens (docs/reference/tokens.md). The chain counts a token in its smallest unit, and every
// `Amount` is in that unit. Decimals only say how such a count is shown and typed.
import type { Assets } from '../../protocol/types';

/** Who says so. An earlier source in this list overrules a later one. */
export type TokenSource =
  | 'user'
  /** The token's policy, in the verified ledger: a CIP-68 datum, or the asset's own name. */
  | 'chain'
  /** The registry (CIP-26), with signatures that satisfy the token's policy. */
  | 'signed'
  /** The registry, with nothing that could be checked. It rests on the word of the source that gave it. */
  | 'unverified';

export interface TokenInfo {
  /** `policyHex.nameHex`. */
  asset: string;
  /** Printable text, or null if it has none. Anyone can give a token any name. */
  name: string | null;
  /** Never one that looks like ada's. */
  ticker: string | null;
  /** Null if nobody has said. Its amounts are then shown and typed in its smallest unit. */
  decimals: number | null;
  /** Where each of those three comes from. */
  sources: { name?: TokenSource; ticker?: TokenSource; decimals?: TokenSource };
  /** Its name could pass for ada, or its name or ticker for that of another token in the user's wallets or the registry. */
  resembles: 'ada' | 'token' | null;
  /** The registry has an entry for it that fails its policy's check, and is therefore not used. */
  forgedEntry: boolean;
}

export interface TokenSetting {
  name?: string;
  ticker?: string;
  decimals?: number;
}

/** What NFTs are read from: any `Account` is one. */
export interface Holder {
  summary(): { assets: Assets };
  history(): { moving(assets: string[]): Iterable<{ assets: Assets; transaction?: { id: string } }> };
}

export interface ResolvedHandle {
  /** In its usual spelling, such as `$alice`. */
  handle: string;
  address: string;
}

/** `uri` is a `data:` URL if the picture is in the chain. Otherwise it begins with `https:`, `ipfs:` or `ar:`. */
export interface NftPicture {
  uri: string;
  onChain: boolean;
}

/** All of it is the minter's claim. Its texts are printable, and never markup. */
export interface NftMetadata {
  standard: 'CIP-25' | 'CIP-68';
  /** The transaction that minted it, or that made the output with its datum. */
  tx: string;
  /** False if the store cannot rule out a later mint with other metadata. */
  latest: boolean;
  name: string | null;
  description: string | null;
  picture: NftPicture | null;
  /** The media types of its further files, which Perdix does not open. */
  files: string[];
  traits: [name: string, value: string][];
}

export interface Nft {
  asset: string;
  /**
   * `none`: the chain has no metadata for it. `notKept`: this store may lack the transaction that has it. `ambiguous`:
   * it has more than one reference token.
   */
  metadata: NftMetadata | 'none' | 'notKept' | 'ambiguous';
}

export interface Tokens {
  /**
   * Decides what a token is called and how it is counted. It is complete for the tokens of open accounts. For another,
   * the first answer may lack what the ledger says, and the wallets' subscribers are called when that has been read.
   */
  info(asset: string): TokenInfo;
  /** Resolves once `info` is complete for these tokens. */
  load(assets: string[]): Promise<void>;
  /** Grows whenever `info` may answer differently. */
  readonly revision: number;

  /** What the user has set for a token on this network. */
  setting(asset: string): TokenSetting;
  /** Replaces that. An empty setting leaves the token to the other sources. */
  set(asset: string, setting: TokenSetting): Promise<void>;

  /** Reads the metadata of tokens that an account holds, in the order given. It makes no request. */
  nfts(account: Holder, assets: string[]): Promise<Nft[]>;

  /** The ADA Handle that a token is, such as `$alice`, if it has one of the network's handle policies. */
  handleOf(asset: string): string | undefined;
  /** Finds the address that an ADA Handle pays in the store's UTxO set. Fails with the code `badHandle`. */
  resolveHandle(text: string): Promise<ResolvedHandle>;
  /** The policy under which a private network's handles are minted, if one was named. */
  readonly handlePolicy: string | null;
  /** Fails on a public network, whose policies are fixed. Null removes it. */
  setHandlePolicy(policy: string | null): Promise<void>;
}
