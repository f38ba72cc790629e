// Names for pools, DReps, proposals and tokens. Code outside workers/ imports this folder only through this file.
export { readDocument, subjectOf } from './documents';
export {
  hashOf,
  jsonIn,
  MAX_DOCUMENTS_IN_PART,
  MAX_INDEX_BYTES,
  NAME_KINDS,
  NAME_LIMITS,
  NAMES_FORMAT,
  NAMES_INDEX_PATH,
  NAMES_PART_PATH,
  NAMES_VERSION,
  parseNamesIndex,
  partPath,
  PARTS,
  unpackPart,
  type NameKind,
  type NamesIndex,
  type PartEntry,
} from './files';
export type { AnchorText, DRepName, Names, PoolName, RegistryEntry } from './names-api';
