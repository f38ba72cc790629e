// What only Node has. Code outside workers/ imports this folder only through this file.
export { chosenAggregator, hasPublicAggregators } from './aggregators';
export { openClient, openReader, withEngine } from './client';
export { withDevtools } from './devtools';
export { removeFile, replaceFile, replaceFileWith } from './durable';
export { nodeFetchFor, publicFetch } from './fetch';
export { readRange, readWhole, systemCause } from './files';
export { genesisUrlsSetting } from './genesis-urls';
export { FolderInUse, lockFolder } from './lock';
export { NodeChain, type NodeView } from './node-chain/node-chain';
export {
  checkChunkSize,
  configIn,
  databaseIn,
  isNodeFolder,
  listChunkFiles,
  readNetwork,
  readNetworkToSync,
  type ChunkFile,
} from './node-folder';
export { recordsIn } from './records';
export { parseAddress, type Address } from './relay/address';
export type { AnnouncedChain } from './relay/announced-chain';
export { BoundedBlocks, memoryCache, type BlockCache } from './relay/block-cache';
export { RANGE_BYTES } from './relay/block-fetch';
export { array, embed, encodePlace, eraToWire, placeText, readPlace, samePlace, type Place } from './relay/codec';
export { namedRelays, type Directory } from './relay/directory';
export { Dismissed, RelayFailure } from './relay/failure';
export { BlockFetcher, rangeId } from './relay/fetcher';
export {
  blockKey,
  blockSize,
  checkBlocks,
  headersSize,
  headerStream,
  rangeSize,
  rangesOf,
  type Announced,
  type Reader,
} from './relay/headers';
export { BLOCK_FETCH, CHAIN_SYNC, HANDSHAKE, PROTOCOLS, type Patience, type Protocol } from './relay/limits';
export { MessageBuffer } from './relay/message-buffer';
export { toSegments } from './relay/mux';
export { RelayPool, type PoolOptions } from './relay/pool';
export { defaultRelays } from './relay/public-relays';
export type { Relay } from './relay/relay';
export type { Session } from './relay/session';
export { relayChoice, RelaySource } from './relay/source';
export { folderKind, isOnWeb } from './sources';
export { NODE_PLACES } from './snapshot-places';
export { holdsStore } from './store';
export { openBackups, openWallets } from './wallets';
