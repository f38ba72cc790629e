// What every layer shares: errors, input checks and small helpers.
// Code outside workers/ imports this folder only through this file.
export { errorFromData, errorToData } from './error-data';
export { PerdixError, type ErrorKind, type SourceFailure, type Trouble } from './errors';
export { unknownFieldText } from './input-failure';
export { hasDisguisedLetters, outlineOf } from './look-alike';
export type { Observable } from './observable';
export { printable } from './printable';
export { Rerun } from './rerun';
export { same } from './same';
export { messageOf } from './thrown';
export { Turns } from './turns';
export { WalletError, type WalletErrorCode } from './wallet-errors';
