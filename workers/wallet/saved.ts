// The formats in which wallets, labels and furthest addresses are stored (docs/reference/wallets.md). Keys are the
// vault's.
import * as v from 'valibot';
import type { OpenRecords, Records, Versioned } from '../records/records';
import { LARGEST_GAP } from '../protocol/limits';
import { readOwner } from './typed';
import type { WalletInfo } from './wallet-api';

export type SavedWallet = WalletInfo & { version: 1 };

export interface SavedLabels {
  version: 1;
  /** `WALLET/ACCOUNT/NETWORK`, which is also the record's name. */
  scope: string;
  labels: [row: string, text: string][];
}

export interface SavedFurthest {
  version: 1;
  /** As for labels. */
  scope: string;
  /** The account's gap when they were seen. */
  gap: number;
  /** For each chain of keys, named `PURPOSE/ROLE`, the last address that held funds. */
  chains: Record<string, { index: number; address: string }>;
}

/** The accounts that a restored wallet may turn out to have used. The record's name is the wallet's id. */
export interface SavedPossibleAccounts {
  version: 1;
  /** By account number. */
  owners: string[];
  /** The identities of the networks on which all of them have been looked for in a chain that was up to date. */
  searched: string[];
  /** The numbers of the accounts that the user has removed, which no search brings back. */
  removed?: number[];
}

const whole = (least: number) => v.pipe(v.number(), v.safeInteger(), v.minValue(least));

function isOwner(text: string): boolean {
  try {
    return Boolean(readOwner(text));
  } catch {
    return false;
  }
}

/** An ID has a checksum, so this also catches a changed character, which would otherwise stop a store's sync. */
const OWNER = v.pipe(v.string(), v.check(isOwner));
const GAP = v.pipe(whole(1), v.maxValue(LARGEST_GAP));
const ACCOUNT = v.object({ index: whole(0), name: v.string(), owner: OWNER, gap: GAP });

const walletSchema = (id: string) =>
  v.object({
    id: v.literal(id),
    name: v.string(),
    createdAt: v.number(),
    keys: v.nullable(
      v.object({ derivation: v.picklist(['icarus', 'ledger', 'trezor']), passwordChangedAt: v.number() }),
    ),
    device: v.optional(v.literal('ledger')),
    accounts: v.pipe(v.array(ACCOUNT), v.nonEmpty()),
    onlyOn: v.optional(v.string()),
    fresh: v.optional(v.boolean()),
    mayBeDaedalus: v.optional(v.boolean()),
  });

/** Labels are found by the record's name, so they are still whole without its `scope`. */
const LABELS = v.object({ labels: v.array(v.tuple([v.string(), v.string()])) });

const furthestSchema = (scope: string) =>
  v.object({
    scope: v.literal(scope),
    gap: whole(0),
    chains: v.record(v.string(), v.object({ index: whole(0), address: OWNER })),
  });

const POSSIBLE_ACCOUNTS = v.object({
  owners: v.array(OWNER),
  searched: v.array(v.string()),
  removed: v.optional(v.array(whole(0))),
});

export const walletsIn = (records: OpenRecords): Records<SavedWallet> => records('wallets', 1, walletSchema);
export const labelsIn = (records: OpenRecords): Records<SavedLabels> => records('labels', 1, LABELS);
export const furthestIn = (records: OpenRecords): Records<SavedFurthest> => records('furthest', 1, furthestSchema);
export const possibleAccountsIn = (records: OpenRecords): Records<SavedPossibleAccounts> =>
  records('candidates', 1, POSSIBLE_ACCOUNTS);

/** The name of an account's record on a network, which is given by its identity. */
export const scopeOf = (wallet: string, account: number, network: string) => `${wallet}/${account}/${network}`;

/** For a table that has one record for each account and network. Damaged records go too. */
export async function forgetScopes(
  table: Pick<Records<Versioned>, 'names' | 'remove'>,
  matches: (scope: string) => boolean,
): Promise<void> {
  for (const scope of (await table.names()).filter(matches)) await table.remove(scope);
}
