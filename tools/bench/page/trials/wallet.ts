// A very large wallet, through the API that the page uses: its restore, and then what its screens ask for.
import type { Client } from '../../../../workers/client';
import { openWallets } from '../../../../workers/platform/browser';
import { readAddress, type Account, type Wallets } from '../../../../workers/wallet';
import { WALLET_PHRASE as phrase, type WalletFacts, type WalletMilestone } from '../plan';
import { quantile } from '../results';
import { PAGE_LENGTH } from '../suites/columns';
import { syncTo } from './sync-to';
import { followTail, tell } from './tail';

type Chain = WalletFacts & { path: string };

/** Fewer than the gap, so that each new address is another. */
const CALLS = 19;
export const PASSWORD = 'the benchmark';

export function check(sound: boolean, fault: string) {
  if (!sound) throw new Error(`${fault}.`);
}

export async function timed<T>(work: () => T | Promise<T>): Promise<[ms: number, result: T]> {
  const began = performance.now();
  const result = await work();
  return [performance.now() - began, result];
}

async function medianOf<T>(work: (call: number) => T | Promise<T>, inspect: (result: T) => void): Promise<number> {
  const times = [];
  for (let call = 0; call < CALLS; call++) {
    const [ms, result] = await timed(() => work(call));
    inspect(result);
    times.push(ms);
  }
  return quantile(times, 0.5);
}

export function checkCounts(account: Account, { wallet }: WalletMilestone) {
  const summary = account.summary();
  for (const key of ['usedAddresses', 'transactions', 'utxos', 'lovelace'] as const) {
    check(summary[key] === wallet[key], `The wallet's ${key} is ${summary[key]}, and the forger's is ${wallet[key]}`);
  }
  check(account.rows({ limit: 1 }).rows[0]?.balance === summary.total, 'The history does not add up to the balance');
}

/** As the page does it: the search for the phrase's accounts, the sealing of its keys, and the account's history. */
export async function restore(wallets: Wallets) {
  const [find, findings] = await timed(() => wallets.find({ phrase }));
  const accounts = findings.flatMap((finding) => finding.accounts.map(({ index }) => index));
  check(accounts.length === 1, `The search found ${accounts.length} accounts`);
  const [seal, { id }] = await timed(() =>
    wallets.restore({ phrase, name: 'Benchmark', password: PASSWORD, accounts, replace: true }),
  );
  const [load, account] = await timed(() => wallets.account(id));
  return { account, times: { restore: find + seal + load, find, seal, load } };
}

async function reads(wallets: Wallets, account: Account, { end, payee }: Chain) {
  const list = async () =>
    Promise.all((await wallets.list()).map(async ({ id }) => (await wallets.account(id)).summary()));
  const seen = new Set<string>();
  return {
    // First, because other calls derive the unused keys, and the account remembers them.
    newAddress: await medianOf(
      (skip) => account.freshAddress({ skip }),
      ({ address, used }) => check(!used && seen.size < seen.add(address).size, 'A new address is not new'),
    ),
    history: await medianOf(
      () => account.rows({ limit: PAGE_LENGTH }),
      ({ rows, total }) => check(rows.length === PAGE_LENGTH && total >= end.wallet.transactions, 'Rows are missing'),
    ),
    summary: await medianOf(
      () => account.summary(),
      ({ utxos }) => check(utxos === end.wallet.utxos, 'The summary changed'),
    ),
    list: await medianOf(list, ([first]) => check(first?.utxos === end.wallet.utxos, 'The list lacks the wallet')),
    addressCheck: await medianOf(
      () => readAddress(payee, account.parameters),
      ({ address }) => check(address === payee, 'The address was misread'),
    ),
    progress: await medianOf(
      () => wallets.client.status(),
      (status) => check(status?.tip?.hash === end.hash, 'The status has another tip'),
    ),
  };
}

async function payments({ vault }: Wallets, { spending }: Account, payee: string) {
  const [payment, ledgerCheck, vaultWait]: [number[], number[], number[]] = [[], [], []];
  for (let call = 1; call <= CALLS; call++) {
    // Each signature takes a new worker, which the page starts before it asks for the password.
    vaultWait.push((await timed(() => vault.prepare()))[0]);
    const intent = { payments: [{ address: payee, lovelace: `${call}0000000` }] };
    const [built, signed] = await timed(async () => spending.sign(await spending.draft(intent), PASSWORD));
    const [checked, verdict] = await timed(() => spending.check(signed.cbor));
    check(verdict.violation === null, `The ledger refuses the payment: ${verdict.violation?.message}`);
    payment.push(built - signed.passwordMs);
    ledgerCheck.push(checked);
  }
  return {
    payment: quantile(payment, 0.5),
    ledgerCheck: quantile(ledgerCheck, 0.5),
    vaultWait: quantile(vaultWait, 0.5),
  };
}

async function refreshes(wallets: Wallets, account: Account, chain: Chain) {
  const times: number[] = [];
  await followTail(wallets.client, chain, async () => {
    times.push((await timed(() => wallets.refresh()))[0]);
    check(account.summary().utxos === chain.end.wallet.utxos + times.length, "The refresh missed the block's payment");
  });
  checkCounts(account, chain.afterTail);
  return { refresh: quantile(times, 0.5) };
}

/** In milliseconds. */
async function measureWallet(client: Client, chain: Chain) {
  const wallets = openWallets(client, 'bench');
  try {
    const { account, times } = await restore(wallets);
    checkCounts(account, chain.end);
    return {
      ...times,
      ...(await reads(wallets, account, chain)),
      ...(await payments(wallets, account, chain.payee)),
      ...(await refreshes(wallets, account, chain)),
    };
  } finally {
    for (const { id } of await wallets.list()) await wallets.remove(id);
    await wallets.close();
  }
}

export async function walletTrial(chain: Chain) {
  await tell(chain, 'rewind');
  return syncTo(chain, chain.end, { validation: 'full' }, (client) => measureWallet(client, chain));
}
