// The deposits that a transaction from elsewhere would lose by deregistering the account's stake key.
import type { Client } from '../../client-api';
import type { TransactionCheck } from '../../ledger-types';
import type { Amount } from '../../types';
import { loadCml } from '../cml';
import { stakeChangesOf } from './entry';
import { readTransaction } from './reading';

export async function forfeitedBy(
  cbor: string,
  check: TransactionCheck,
  stakeAddress: string | undefined,
  client: Client,
): Promise<Amount> {
  if (!stakeAddress || !check.certificates.some(({ subject }) => subject === stakeAddress)) return '0';
  const changes = stakeChangesOf(check, readTransaction(await loadCml(), cbor), stakeAddress);
  if (changes.findLast(({ registered }) => registered !== undefined)?.registered !== false) return '0';
  const { pool, proposal } = await client.deposits(stakeAddress);
  return String(BigInt(pool) + BigInt(proposal));
}
