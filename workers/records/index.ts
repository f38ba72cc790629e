// The user's own stored data. Code outside workers/ imports this folder only through this file.
export type { RecordFault } from './records';
export { isRecordFault, unlessFault } from './table';
export type { Records } from './records';
