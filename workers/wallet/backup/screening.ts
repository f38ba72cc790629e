// Decides which of a backup's records may be restored. Anyone can make a backup file, and nothing in it proves that an
// account key belongs to the wallet that it is filed under.
import type { OpenRecords } from '../../records/records';
import { unlessFault } from '../../records/table';
import { walletsIn } from '../saved';
import type { WalletInfo } from '../wallet-api';
import { walletOf } from '../wallet-records';
import type { Contents } from './file';

type Tables = Contents['tables'];

const WALLET_ID = /^[\da-f]{40}$/;
const SCOPE = /^[\da-f]{40}\/\d{1,10}\/[\da-f]{64}$/;
const NETWORK = /^[\da-f]{64}$/;
const NAMED_BY_WALLET = ['wallets', 'keys', 'candidates'];
const NAMED_BY_NETWORK = ['tokens', 'contacts'];

export const keeping = (tables: Tables, keeps: (table: string, name: string) => boolean): Tables =>
  Object.fromEntries(Object.entries(tables).map(([table, all]) => [table, all.filter(([name]) => keeps(table, name))]));

/** A record under any other name could not be removed again, or would count as damage to another wallet. */
export const isWellNamed = (table: string, name: string) =>
  (NAMED_BY_WALLET.includes(table) ? WALLET_ID : NAMED_BY_NETWORK.includes(table) ? NETWORK : SCOPE).test(name);

/** They share an account key, and differ in none. */
function isSameWallet(ours: WalletInfo, theirs: WalletInfo): boolean {
  const agreements = ours.accounts.flatMap(({ index, owner }) =>
    theirs.accounts.filter((other) => other.index === index).map((other) => other.owner === owner),
  );
  return agreements.length > 0 && agreements.every(Boolean);
}

/** The wallets that are here, and for which the backup has records without showing that it knows their keys. */
export async function unprovenWallets(tables: Tables, backup: OpenRecords, records: OpenRecords) {
  const named = new Set(Object.values(tables).flatMap((all) => all.map(([name]) => walletOf(name))));
  const unproven: WalletInfo[] = [];
  for (const ours of (await walletsIn(records).all()).filter(({ id }) => named.has(id))) {
    const theirs = await walletsIn(backup).get(ours.id).catch(unlessFault);
    if (!theirs || !isSameWallet(ours, theirs)) unproven.push(ours);
  }
  return unproven;
}
