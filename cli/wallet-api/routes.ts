// The routes that Perdix answers itself, below /v2/.
import { constructTransaction, selectCoins } from './construction';
import { decodeTransaction } from './decoding';
import { listDReps, listPools, readDRep, summariseDReps } from './delegates';
import { delegationFees, joinDRep, joinPool, quitPool } from './delegation';
import { listAddresses, listAssets, readAsset, utxoSnapshot, utxoStatistics } from './holdings';
import { inspectAddress } from './inspection';
import { deriveAccountKey, listStakeKeys, readAccountKey, readKey } from './keys';
import { migrate, planMigration } from './migrations';
import { latestHeader, networkClock, networkInformation, networkParameters } from './network';
import { pay, paymentFees } from './payments';
import type { Handler } from './request';
import { proxyTransaction, signGiven, submitGiven } from './signing';
import { forgetTransaction, listTransactions, readTransaction } from './transactions';
import { changePassphrase, changeWallet, createWallet, deleteWallet, listWallets, readWallet } from './wallets';

/** The first that matches counts. One without a handler only keeps a later pattern from matching. */
export const ROUTES: [method: string, pattern: string, handler?: Handler, status?: number][] = [
  ['GET', 'network/information', networkInformation],
  ['GET', 'network/parameters', networkParameters],
  ['GET', 'network/clock', networkClock],
  ['GET', 'blocks/latest/header', latestHeader],
  ['GET', 'addresses/:address', inspectAddress],

  ['GET', 'wallets', listWallets],
  ['POST', 'wallets', createWallet, 201],
  ['GET', 'wallets/:wallet', readWallet],
  ['PUT', 'wallets/:wallet', changeWallet],
  ['DELETE', 'wallets/:wallet', deleteWallet, 204],
  ['PUT', 'wallets/:wallet/passphrase', changePassphrase, 204],

  ['GET', 'wallets/:wallet/addresses', listAddresses],
  ['GET', 'wallets/:wallet/statistics/utxos', utxoStatistics],
  ['GET', 'wallets/:wallet/utxo', utxoSnapshot],
  ['GET', 'wallets/:wallet/assets', listAssets],
  ['GET', 'wallets/:wallet/assets/:policy', readAsset],
  ['GET', 'wallets/:wallet/assets/:policy/:name', readAsset],

  ['GET', 'wallets/:wallet/transactions', listTransactions],
  ['GET', 'wallets/:wallet/transactions/:transaction', readTransaction],
  ['DELETE', 'wallets/:wallet/transactions/:transaction', forgetTransaction, 204],
  ['POST', 'wallets/:wallet/transactions', pay, 202],
  ['POST', 'wallets/:wallet/payment-fees', paymentFees, 202],

  ['POST', 'wallets/:wallet/transactions-construct', constructTransaction, 202],
  ['POST', 'wallets/:wallet/transactions-sign', signGiven, 202],
  ['POST', 'wallets/:wallet/transactions-decode', decodeTransaction, 202],
  ['POST', 'wallets/:wallet/transactions-submit', submitGiven, 202],
  ['POST', 'proxy/transactions', proxyTransaction, 202],
  ['POST', 'wallets/:wallet/coin-selections/random', selectCoins],
  ['POST', 'wallets/:wallet/migrations/plan', planMigration, 202],
  ['POST', 'wallets/:wallet/migrations', migrate, 202],

  ['GET', 'wallets/:wallet/keys', readAccountKey],
  ['POST', 'wallets/:wallet/keys/:index', deriveAccountKey, 202],
  ['GET', 'wallets/:wallet/keys/:role/:index', readKey],
  ['GET', 'wallets/:wallet/stake-keys', listStakeKeys],

  ['GET', 'stake-pools', listPools],
  ['GET', 'wallets/:wallet/delegation-fees', delegationFees],
  ['PUT', 'stake-pools/:pool/wallets/:wallet', joinPool, 202],
  ['DELETE', 'stake-pools/:pool/wallets/:wallet', quitPool, 202],
  ['GET', 'dreps', listDReps],
  ['GET', 'dreps/summary', summariseDReps],
  ['GET', 'dreps/suggested'],
  ['GET', 'dreps/:drep', readDRep],
  ['PUT', 'dreps/:drep/wallets/:wallet', joinDRep, 202],
];

/** `path` has its parts with their escapes undone. */
export function routeOf(method: string, path: string[]) {
  for (const [verb, pattern, handler, status = 200] of ROUTES) {
    const steps = pattern.split('/');
    if (verb !== method || steps.length !== path.length) continue;
    if (!steps.every((step, at) => step.startsWith(':') || step === path[at])) continue;
    return handler && { handler, status, part: (name: string) => path[steps.indexOf(`:${name}`)] ?? '' };
  }
  return undefined;
}
