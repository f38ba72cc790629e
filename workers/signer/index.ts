// Signing transactions and messages. Code outside workers/ imports this folder only through this file.
export { addWitnesses } from './transaction-bytes';
export { countWitnesses } from './witness-set';
