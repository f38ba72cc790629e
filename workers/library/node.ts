// The library's entry under Node.
export * from './common';
export { openClient } from '../node';
export { openWallets } from '../node/wallets';
