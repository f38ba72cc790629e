// perdix create-wallet, restore-wallet and wallets.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { PerdixError } from '../../workers/base';
import { provisionalStart, staleStoreWarning } from '../../workers/client';
import { checkPassword } from '../../workers/vault';
import type { Account, WalletInfo, Wallets } from '../../workers/wallet';
import { UsageError, type Arguments, type Command, type Outcome } from '../command';
import { writeNew } from '../new-file';
import { warn } from '../output/progress';
import { describeWallet } from '../output/wallets';
import { passwordOption, readSecretFile, withPrompts, type Prompts } from '../prompts';
import { allAccounts, DATA_OPTION, walletsFolder, withWallets } from '../wallets/open';
import { GAP_OPTION } from './queries';

const PASSWORD_OPTION = passwordOption("the wallet's spending");

function accountJson(account: Account) {
  const { total, lovelace, rewardBalance, utxos, assets } = account.summary();
  return {
    address: account.kind === 'account' ? account.freshAddress().address : null,
    stakeAddress: account.stake?.address ?? null,
    ...{ total, lovelace, rewardBalance, utxos, assets },
    tokens: Object.keys(assets).map((asset) => account.tokens.info(asset)),
    pending: account.spending.sent().flatMap(({ id, state }) => (state === 'pending' ? [id] : [])),
  };
}

/** A store with no chain gives no balances or addresses. */
async function report(wallets: Wallets, listed: WalletInfo[]) {
  const status = await wallets.client.status();
  const stale = status && staleStoreWarning(status.tipTime);
  if (!status) warn('There is no chain here yet, so no address or balance is shown. "perdix sync" fetches one.');
  if (stale) warn(`${stale} "perdix sync" brings the store up to date.`);
  const opened = status ? await allAccounts(wallets) : [];
  return listed.map((wallet) => {
    const { id, name, keys } = wallet;
    const own = opened.filter((account) => account.wallet.id === id);
    const accounts = wallet.accounts.map((info) => {
      const account = own.find((it) => it.info.index === info.index);
      return { ...info, ...(account && accountJson(account)) };
    });
    const mark = status && provisionalStart(status) ? { provisional: true } : {};
    return { json: { id, name, hasKeys: keys !== null, accounts, ...mark }, text: describeWallet(wallet, own) };
  });
}

/** The wallet is saved by now, so trouble with the chain must not make the command fail. */
async function reportAdded(wallets: Wallets, wallet: WalletInfo): Promise<Outcome & { json: object }> {
  try {
    const saved = (await wallets.list()).find(({ id }) => id === wallet.id) ?? wallet;
    return (await report(wallets, [saved]))[0]!;
  } catch (thrown) {
    warn(PerdixError.from(thrown).message);
    return { json: { id: wallet.id, name: wallet.name }, text: describeWallet(wallet, []) };
  }
}

async function newPassword(args: Arguments, prompts: Prompts): Promise<string> {
  const password = await prompts.password(args, 'Choose a spending password: ', { fresh: true });
  checkPassword(password);
  return password;
}

export const createWallet: Command = {
  name: 'create-wallet',
  usage: 'NAME --data DIR [options]',
  summary: 'Make a wallet with a new recovery phrase, which is shown only this once',
  operands: { least: 1, most: 1 },
  options: {
    ...DATA_OPTION,
    ...PASSWORD_OPTION,
    'phrase-out': { value: 'FILE', help: 'Write the phrase to this new file, and do not print it' },
  },
  run: (args) =>
    withWallets(args, async (wallets) => {
      const password = await withPrompts((prompts) => newPassword(args, prompts));
      const [phrase, path] = [(await wallets.vault.newPhrase()).join(' '), args.text('phrase-out')];
      // The phrase is written first, since a wallet without one could never be recovered.
      if (path) await writeNew(path, `${phrase}\n`);
      const wallet = await wallets
        .restore({ name: args.operands[0]!, phrase, password, fresh: true })
        .catch(async (error) => {
          if (path) await rm(path, { force: true });
          throw error;
        });
      const { json, text } = await reportAdded(wallets, wallet);
      const advice =
        'Write it down and keep it safe. Whoever has it can spend the funds, and nothing else restores them.';
      if (path) return { json, text: `${text}\n\nThe recovery phrase is in ${path}.\n${advice}` };
      return { json: { ...json, phrase }, text: `${text}\n\nThe recovery phrase is:\n\n${phrase}\n\n${advice}` };
    }),
};

async function restoreFromPhrase(args: Arguments, wallets: Wallets): Promise<WalletInfo> {
  const derivation = args.choice('derivation', ['icarus', 'ledger', 'trezor']);
  const [path, gap] = [args.text('phrase-file'), args.integer('gap', 1)];
  const secrets = await withPrompts(async (prompts) => {
    const phrase = path ? await readSecretFile(path) : await prompts.ask('The recovery phrase (it is not shown): ');
    if (!phrase) throw new UsageError('No recovery phrase was given. Type it, pipe it in, or name a --phrase-file.');
    // A mistyped phrase is refused before the password is asked for.
    await wallets.vault.preview({ phrase, derivation }, []);
    return { phrase, password: await newPassword(args, prompts) };
  });
  const wallet = await wallets.restore({ name: args.operands[0]!, ...secrets, derivation, gap, findAccounts: true });
  if (wallet.mayBeDaedalus) warn('If these 12 words are from Daedalus of the Byron era, the app finds their funds.');
  return wallet;
}

export const restoreWallet: Command = {
  name: 'restore-wallet',
  usage: 'NAME --data DIR [options]',
  summary: 'Add a wallet from its recovery phrase, or one that only watches from its account key',
  // A phrase that is typed as arguments must not be quoted in an error.
  operands: { least: 1, most: Infinity },
  options: {
    ...DATA_OPTION,
    'phrase-file': { value: 'FILE', help: 'A file with the recovery phrase (default: ask, or read standard input)' },
    ...PASSWORD_OPTION,
    derivation: { value: 'KIND', help: 'icarus (the default), or ledger or trezor for the phrase of such a device' },
    watch: { value: 'ID', help: 'An account key or an address, in place of a phrase' },
    ...GAP_OPTION,
  },
  async run(args) {
    if (args.operands.length > 1 || args.operands[0]!.trim().split(/\s+/).length >= 12) {
      throw new UsageError('Give only a name. The phrase is asked for, since other users can see arguments.');
    }
    const owner = args.text('watch');
    const stray = owner && ['phrase-file', 'password-file', 'derivation'].find((name) => args.has(name));
    if (stray) throw new UsageError(`--watch cannot go with --${stray}.`);
    return withWallets(args, async (wallets) => {
      const adding = owner
        ? wallets.watch({ name: args.operands[0]!, owner, gap: args.integer('gap', 1) })
        : restoreFromPhrase(args, wallets);
      return reportAdded(wallets, await adding);
    });
  },
};

export const listWallets: Command = {
  name: 'wallets',
  usage: '--data DIR [options]',
  summary: 'List the wallets, with their balances and receiving addresses',
  operands: { least: 0, most: 0 },
  options: DATA_OPTION,
  async run(args) {
    const list = async (wallets: Wallets) => report(wallets, await wallets.list());
    const found = existsSync(walletsFolder(args)) ? await withWallets(args, list) : [];
    const text = found.map((wallet) => wallet.text).join('\n\n');
    return { json: found.map(({ json }) => json), text: text || `There are no wallets in ${args.required('data')}.` };
  },
};
