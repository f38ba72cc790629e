// Which derivation of a phrase, and which of its accounts, the chain has seen.
import type { Client } from '../client-api';
import type { AccountKeys, Secret, Vault } from '../vault/vault-api';
import type { Finding } from './wallet-api';

/** BIP-44 stops at the first unused account, but other wallets let their users skip some. */
const ACCOUNTS_AT_ONCE = 4;

export const ownerOf = ({ shelley, byron }: AccountKeys) => `${shelley}+${byron}`;

/** Null if it is unused. A `wallet` store has no history of a new ID, so there an emptied account looks unused. */
async function totalOf(client: Client, keys: AccountKeys, hasHistory: boolean): Promise<string | null> {
  const { lovelace, utxos, rewardBalance } = await client.balance(ownerOf(keys));
  if (utxos > 0 || rewardBalance !== undefined) return String(BigInt(lovelace) + BigInt(rewardBalance ?? 0));
  const page = hasHistory ? await client.historyPage(ownerOf(keys), { limit: 1 }) : undefined;
  return page?.transactions.length ? '0' : null;
}

export async function discover(client: Client, vault: Vault, secret: Omit<Secret, 'derivation'>): Promise<Finding[]> {
  const status = await client.status();
  const findings: Finding[] = [];
  for (const derivation of ['icarus', 'ledger', 'trezor'] as const) {
    const batch = (first: number) =>
      vault.preview(
        { ...secret, derivation },
        Array.from({ length: ACCOUNTS_AT_ONCE }, (_, i) => first + i),
      );
    let keys = await batch(0);
    // Trezor's differs from Icarus only for 24 words.
    if (findings.some(({ id }) => id === keys.id)) continue;
    const finding: Finding = { derivation, id: keys.id, accounts: [] };
    findings.push(finding);
    for (let first = 0; status; keys = await batch((first += ACCOUNTS_AT_ONCE))) {
      const before = finding.accounts.length;
      for (const account of keys.accounts) {
        const total = await totalOf(client, account, status.keeping === 'archive');
        if (total !== null) finding.accounts.push({ index: account.index, total });
      }
      if (finding.accounts.length === before) break;
    }
  }
  return findings;
}
