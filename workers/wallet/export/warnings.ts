// What an export must admit, since whoever reads it cannot see the wallet's own notices.
import { printable } from '../../base/printable';
import { chainWarnings, MAY_LACK_TRANSACTIONS, STALE_MS } from '../../client/warnings';
import { momentOf } from '../../client/calendar';
import { provisionalNote } from '../../client/provisional';
import { NOT_A_WALLET } from '../not-a-wallet';
import type { Account } from '../wallet-api';
import type { ExportFilter, ExportScope } from './options';
import { tipTime } from './values';

const iso = (time: number) => new Date(time).toISOString();

function filterWarning({ text, kinds }: ExportFilter): string {
  const conditions = [kinds && `are of the kind ${kinds.join(' or ')}`, text && `match “${printable(text)}”`];
  return (
    `This is not the whole history: it has only the rows that ${conditions.filter(Boolean).join(' and ')}. ` +
    'They do not add up to the balance.'
  );
}

export function exportWarnings(
  account: Account,
  { to = Infinity, filter }: Pick<ExportScope, 'to' | 'filter'>,
): string[] {
  const { missingBefore, mayLackTransactions, unknownAddresses } = account.summary();
  const { parameters, wallet, density, provisional } = account;
  const checked = tipTime(parameters);
  const partial = NOT_A_WALLET[account.kind];
  return [
    provisionalNote(provisional),
    partial &&
      `${partial.title}. ${partial.reason} For taxes or accounts, export the wallet’s account key (acct_xvk) instead.`,
    filter && filterWarning(filter),
    missingBefore !== null &&
      `Transactions and rewards before slot ${missingBefore} are missing until ${provisional ? 'the proof ends' : 'a rescan'}. ` +
        `That is everything before ${iso(momentOf(missingBefore, parameters).time)}. ` +
        'One opening row stands for what they left, as far as that could be found. ' +
        'A later refund may be of a deposit that somebody else paid.',
    mayLackTransactions && `${MAY_LACK_TRANSACTIONS} A rescan finds them.`,
    checked < to &&
      Date.now() - checked > STALE_MS &&
      `The chain is checked only up to ${iso(checked)}, so anything later is missing.`,
    ...chainWarnings({ tipTime: null, density }).map(({ message }) => message),
    unknownAddresses > 0 &&
      'Some outputs under this account’s stake key are not counted, as their payment keys were not found. ' +
        'They are a stranger’s, or a wider address gap would find them.',
    wallet.accounts.length > 1 &&
      `This is one of the wallet’s ${wallet.accounts.length} accounts, and each has its own export. ` +
        'Transfers between them are listed as sent and received.',
  ].filter((warning) => typeof warning === 'string');
}
