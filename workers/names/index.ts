// Names for pools, DReps, proposals and tokens. Code outside workers/ imports this folder only through this file.
export type { AnchorText, DRepName, Names, PoolName, RegistryEntry } from './names-api';
