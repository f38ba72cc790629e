// Getting a snapshot into a new store. Code outside workers/ imports this folder only through this file.
export { placeOf } from './import-snapshot';
export { ENDING_BYTES } from './read';
export type { HeadStart, SnapshotProgress, StartFrom } from './start-api';
export { readAncillaryKey, readDigest } from './typed';
