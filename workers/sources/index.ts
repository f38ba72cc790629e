// Where blocks come from. Code outside workers/ imports this folder only through this file.
export { atMost, readAtMost } from './bytes';
export { GATEWAY_AGGREGATOR_PATH } from './gateway';
export { httpFiles } from './http';
export {
  blockFilesOf,
  chunkPath,
  headersPath,
  MANIFEST_FORMAT,
  MANIFEST_PATH,
  MAX_MANIFEST_BYTES,
  networkPath,
  packedSize,
  parseManifest,
  rawEnd,
  snapshotPartPath,
  versionFor,
  witnessesPath,
  type ChunkEntry,
  type FileEntry,
  type HintState,
  type Manifest,
  type SnapshotEntry,
} from './mirror/manifest';
export {
  CHAINS_FORMAT,
  CHAINS_PATH,
  CHAINS_VERSION,
  MAX_RANGES,
  RANGE_ID,
  rangeBlocksPath,
  rangeHeadersPath,
  type ChainsFile,
  type RangeEntry,
  type RelayChain,
} from './mirror/relay-chains';
export { MirrorSource } from './mirror/source';
export { MAX_SUBMIT_BYTES, SUBMIT_PATH, SUBMIT_TYPE, type Submit, type SubmitAnswer } from './mirror/submit';
export { joinTip, MAX_TIP_BYTES, parseTip, TIP_PATH, tipAfter, type TipFile } from './mirror/tip';
export {
  Aggregator,
  FRESH_MS,
  LIST_PATH,
  NUMBER_PLACEHOLDER,
  type ListedSnapshot,
  type MithrilSnapshot,
} from './mithril/aggregator';
export { MAX_ARCHIVE_BYTES } from './mithril/archive';
export { mithrilChoice, openRemoteSource } from './mithril/open';
export { scopeOf } from './mithril/reach';
export { MithrilSource } from './mithril/source';
export { gatherFiles, publicNetworkFiles } from './public-files';
export { MAX_SNAPSHOT_BYTES, Unreachable } from './source';
export { pause, within } from './waiting';
