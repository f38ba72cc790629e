// Opens the wallets in DIR/wallets, which the commands share with `perdix api`.
import { join } from 'node:path';
import { PerdixError } from '../../workers/base';
import { FolderInUse, openWallets } from '../../workers/platform/node';
import type { SourceOptions } from '../../workers/sync';
import type { Account, Wallets } from '../../workers/wallet';
import { UsageError, type Arguments, type Option } from '../command';
import { warn } from '../output/progress';
import { withClient } from '../store';

export const DATA_OPTION: Record<string, Option> = {
  data: { value: 'DIR', help: "The store's folder. Wallets and their sealed keys are in DIR/wallets" },
};

export const walletsFolder = (args: Arguments) => join(args.required('data'), 'wallets');

const BESIDE_OTHERS =
  'If that is "perdix api", it has the same wallets: use its routes, or stop it first. If it is "perdix sync --follow", ' +
  'stop it: "pay" and "submit" sync by themselves. "perdix history" and "perdix export" work beside either.';

/** Pending transactions are offered again to `offerTo`, or without it to the sources that they were sent to. */
export function withWallets<T>(args: Arguments, use: (wallets: Wallets) => Promise<T>, offerTo?: SourceOptions) {
  return withClient(args, async (client) => {
    const wallets = openWallets(client, walletsFolder(args), 'default', offerTo);
    try {
      for (const { message } of await wallets.damaged()) warn(message);
      return await use(wallets);
    } finally {
      await wallets.close();
    }
  }).catch((error: unknown) => {
    if (!(error instanceof FolderInUse)) throw error;
    throw new PerdixError('storage', `${error.message}\n${BESIDE_OTHERS}`);
  });
}

/** The one that --wallet names by its id or its name, or the only one. */
export async function chosenWallet(args: Arguments, wallets: Wallets): Promise<string> {
  const [all, given] = [await wallets.list(), args.text('wallet')];
  const fold = (text: string) => text.normalize('NFKC').trim().toLowerCase();
  const [wallet, another] = all.filter(({ id, name }) => given === undefined || [id, fold(name)].includes(fold(given)));
  if (wallet && !another) return wallet.id;
  if (all.length === 0) {
    throw new PerdixError(
      'input',
      `There are no wallets in ${args.required('data')}. "perdix restore-wallet" adds one.`,
    );
  }
  const problem = another ? 'Give --wallet with the name or id of one wallet' : 'No wallet has this name or id';
  throw new UsageError(`${problem}. There are: ${all.map(({ id, name }) => `${name} (${id})`).join(', ')}.`);
}

/** Leaves out a wallet that a damaged record keeps shut. */
export async function allAccounts(wallets: Wallets): Promise<Account[]> {
  const damaged = new Set((await wallets.damaged()).map(({ wallet }) => wallet));
  const opening = (await wallets.list()).flatMap(({ id, accounts }) =>
    accounts.map(({ index }) =>
      wallets.account(id, index).catch((error) => (damaged.has(id) ? [] : Promise.reject(error))),
    ),
  );
  return (await Promise.all(opening)).flat();
}
