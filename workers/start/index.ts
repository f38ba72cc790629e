// Getting a snapshot into a new store. Code outside workers/ imports this folder only through this file.
export type { SnapshotProgress, StartFrom } from './start-api';
