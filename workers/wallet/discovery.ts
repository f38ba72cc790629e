// Which derivation of a phrase, and which of its accounts, the chain has seen. The search for accounts and the limit on
// making them are both here, because a restore must find every account that Perdix lets a user make.
import type { Client } from '../client/client-api';
import { provisionalStart } from '../client/provisional';
import type { Amount, Status } from '../protocol/types';
import type { AccountKeys, Derivation, Secret, Vault } from '../vault/vault-api';
import { WalletError } from '../base/wallet-errors';
import type { AccountInfo, Finding } from './wallet-api';

/** BIP-44 stops at the first unused account, but users skip accounts. So this many are searched, used or not. */
export const ALWAYS_SEARCHED = 100;
/** The search also goes this many accounts past the last used one. */
const ACCOUNT_GAP = 20;

export const ownerOf = ({ shelley, byron }: AccountKeys) => `${shelley}+${byron}`;

export const indicesFrom = (first: number, end: number) => Array.from({ length: end - first }, (_, at) => first + at);

type PossibleAccount = Pick<AccountInfo, 'index' | 'owner'>;

/** Null if it is unused. Without its history, an emptied account looks unused. */
async function totalOf(client: Client, { index, owner }: PossibleAccount, hasHistory: boolean): Promise<Amount | null> {
  // Nearly all money is in the first account, so only that one is worth a provisional store's long search.
  const { lovelace, utxos, rewardBalance } = await client.balance(owner, { quick: index > 0 });
  if (utxos > 0 || rewardBalance !== undefined) return String(BigInt(lovelace) + BigInt(rewardBalance ?? 0));
  const page = hasHistory ? await client.historyPage(owner, { limit: 1 }) : undefined;
  return page?.transactions.length ? '0' : null;
}

export async function usedAmong(
  client: Client,
  status: Status,
  accounts: PossibleAccount[],
): Promise<Finding['accounts']> {
  // A `wallet` store has the history only of the IDs that it watches, and a provisional one of none.
  const watched = status.keeping === 'wallet' ? await client.watched() : undefined;
  const hasHistory = (owner: string) =>
    watched?.some(({ id, missingBefore }) => id === owner && missingBefore === null) ?? !provisionalStart(status);
  const totals = await Promise.all(accounts.map((account) => totalOf(client, account, hasHistory(account.owner))));
  return accounts.flatMap(({ index }, at) => (totals[at] ? [{ index, total: totals[at] }] : []));
}

/** One derivation's search. The accounts before `end` have been looked at. */
interface Search {
  finding: Finding;
  end: number;
}

export async function discover(client: Client, vault: Vault, secret: Omit<Secret, 'derivation'>): Promise<Finding[]> {
  const status = await client.status();
  const keysOf = (derivation: Derivation, first: number, end: number) =>
    vault.preview({ ...secret, derivation }, indicesFrom(first, end));

  async function look(search: Search, accounts: AccountKeys[]): Promise<void> {
    const possible = accounts.map((account) => ({ index: account.index, owner: ownerOf(account) }));
    if (status) search.finding.accounts.push(...(await usedAmong(client, status, possible)));
    search.end += accounts.length;
  }

  const searches: Search[] = [];
  for (const derivation of ['icarus', 'ledger', 'trezor'] as const) {
    const { id, accounts } = await keysOf(derivation, 0, status ? ACCOUNT_GAP : 0);
    // Trezor's differs from Icarus only for 24 words.
    if (searches.some(({ finding }) => finding.id === id)) continue;
    const search = { finding: { derivation, id, accounts: [] }, end: 0 };
    searches.push(search);
    await look(search, accounts);
  }

  // Once a derivation is seen to be in use, a long search of the others would only make the user wait.
  const used = searches.filter(({ finding }) => finding.accounts.length > 0);
  for (const search of used.length > 0 ? used : searches) {
    const { derivation, accounts } = search.finding;
    const reach = () => Math.max(ALWAYS_SEARCHED, (accounts.at(-1)?.index ?? -1) + 1 + ACCOUNT_GAP);
    while (status && search.end < reach()) await look(search, (await keysOf(derivation, search.end, reach())).accounts);
  }
  return searches.map(({ finding }) => finding);
}

/** The lowest number that a wallet does not have yet. Fails if a restore would not search that far. */
export async function nextAccountIndex(client: Client, accounts: AccountInfo[]): Promise<number> {
  const taken = new Set(accounts.map(({ index }) => index));
  let next = 0;
  while (taken.has(next)) next++;
  if (next < ALWAYS_SEARCHED) return next;
  const status = await client.status();
  const before = accounts.filter(({ index }) => index < next && index >= next - ACCOUNT_GAP);
  if (status && (await usedAmong(client, status, before)).length > 0) return next;
  throw new WalletError(
    'tooManyAccounts',
    `A restore would not find account ${next + 1}, because the ${ACCOUNT_GAP} before it are unused. Use one of those first.`,
  );
}
