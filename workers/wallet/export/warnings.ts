// What an export must admit, since whoever reads it cannot see the wallet's own notices.
import { STALE_MS } from '../../warnings';
import type { Account } from '../wallet-api';
import { tipTime, type ExportRange } from './values';

export function exportWarnings(account: Account, { to = Infinity }: ExportRange = {}): string[] {
  const { missingBefore, unknownAddresses } = account.summary();
  const checked = tipTime(account.parameters);
  return [
    missingBefore !== null &&
      `Transactions and rewards before slot ${missingBefore} are missing until a rescan. ` +
        'One opening row stands for what they left, as far as that could be found.',
    checked < to &&
      Date.now() - checked > STALE_MS &&
      `The chain is checked only up to ${new Date(checked).toISOString()}, so anything later is missing.`,
    unknownAddresses > 0 &&
      'Some outputs under this account’s stake key are not counted, as their payment keys were not found. ' +
        'They are a stranger’s, or a wider address gap would find them.',
  ].filter((warning) => warning !== false);
}
