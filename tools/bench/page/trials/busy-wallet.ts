// A wallet with a very long history, in an engine with the least memory: its first opening, a payment, an export, a second
// launch, and blocks and forks that do not touch it. Then many small wallets are added beside it.
import { bech32 } from '@scure/base';
import type { Client } from '../../../../workers/client';
import { MIN_MEMORY } from '../../../../workers/engine';
import { deleteStore, openClient, openWallets } from '../../../../workers/platform/browser';
import type { SyncOptions } from '../../../../workers/sync';
import { exportInPieces, type Account, type ExportOptions, type Wallets } from '../../../../workers/wallet';
import { mirrorUrl } from '../bench';
import { WALLET_PHRASE as phrase, type WalletFacts } from '../plan';
import { quantile, sum } from '../results';
import { PAGE_LENGTH } from '../suites/columns';
import { checkMilestone } from './sync-to';
import { Follower, tell } from './tail';
import { check, checkCounts, PASSWORD, timed } from './wallet';

type Chain = WalletFacts & Pick<SyncOptions, 'keeping'> & { path: string; config: string };

const STORE = 'bench-trial';
export const SMALL_WALLETS = 200;

/** One launch of an app. */
async function launch<Result>(use: (wallets: Wallets, client: Client) => Promise<Result>): Promise<Result> {
  const client = await openClient({ store: STORE, memory: MIN_MEMORY });
  const wallets = openWallets(client, 'bench');
  try {
    return await use(wallets, client);
  } finally {
    await wallets.close();
    await client.close();
  }
}

async function firstScreen(wallets: Wallets, id: string): Promise<Account> {
  const account = await wallets.account(id);
  const [{ total }, { rows }] = [account.summary(), account.rows({ limit: PAGE_LENGTH })];
  check(rows.length === PAGE_LENGTH && rows[0]?.balance === total, 'The first page does not end in the balance');
  return account;
}

async function pay({ spending }: Account, payee: string) {
  const signed = await spending.sign(
    await spending.draft({ payments: [{ address: payee, lovelace: '50000000' }] }),
    PASSWORD,
  );
  const { violation } = await spending.check(signed.cbor);
  check(violation === null, `The ledger refuses the payment: ${violation?.message}`);
}

function exportedLines(account: Account, options?: ExportOptions): number {
  let lines = 0;
  for (const piece of exportInPieces(account, 'csv', options)) lines += piece.split('\n').length - 1;
  return lines;
}

async function firstLaunch(wallets: Wallets, id: string, chain: Chain) {
  const [open, account] = await timed(() => firstScreen(wallets, id));
  checkCounts(account, chain.end);
  const [payment] = await timed(() => pay(account, chain.payee));
  const [exported, lines] = await timed(() => exportedLines(account));
  check(lines > chain.end.wallet.transactions, 'The export lacks rows');
  const [emptyExport] = await timed(() => exportedLines(account, { from: 1, to: 2 }));
  const [search] = await timed(() => account.rows({ text: 'no row says this', limit: PAGE_LENGTH }));
  return { open, payment, exported, emptyExport, search };
}

/** The wallets' refresh after a block, and after a fork that replaces one block with two. */
async function follow(wallets: Wallets, account: Account, chain: Chain) {
  const follower = new Follower(wallets.client, chain);
  async function refreshAfter(step?: 'holdRival') {
    await follower.nextBlock(step);
    return (await timed(() => wallets.refresh()))[0];
  }
  const [blocks, forks]: [number[], number[]] = [[], []];
  await follower.reach(chain.end.hash);
  while (3 * forks.length < chain.afterTail.blocks - chain.end.blocks) {
    blocks.push(await refreshAfter(), await refreshAfter('holdRival'));
    forks.push(await refreshAfter());
  }
  checkMilestone(await follower.stop(), chain.afterTail);
  checkCounts(account, chain.afterTail);
  return { block: quantile(blocks, 0.5), fork: quantile(forks, 0.5) };
}

/** The time that the first half took, and the second. */
async function addSmallWallets(wallets: Wallets) {
  const times = [];
  for (let number = 0; number < SMALL_WALLETS; number++) {
    const owner = bech32.encodeFromBytes('stake_test', Uint8Array.of(0xe0, number, ...new Uint8Array(27)));
    times.push((await timed(async () => wallets.account((await wallets.watch({ name: owner, owner })).id)))[0]);
  }
  return { firstAdded: sum(times.slice(0, SMALL_WALLETS / 2)), lastAdded: sum(times.slice(SMALL_WALLETS / 2)) };
}

/** In milliseconds. */
export async function busyWalletTrial(chain: Chain) {
  await tell(chain, 'rewind');
  await deleteStore(STORE);
  try {
    const { id, ...first } = await launch(async (wallets, client) => {
      const { id, accounts } = await wallets.restore({ phrase, name: 'Benchmark', password: PASSWORD, replace: true });
      const watch = chain.keeping === 'wallet' ? [{ id: accounts[0]!.owner }] : undefined;
      const options: SyncOptions = {
        sources: [mirrorUrl(chain)],
        validation: 'consensus',
        keeping: chain.keeping,
        watch,
      };
      checkMilestone(await client.sync({ ...options, network: { config: chain.config, genesisUrls: [] } }), chain.end);
      return { id, ...(await firstLaunch(wallets, id, chain)) };
    });
    const residentBytes = await globalThis.perdixPeakMemory?.();
    const launched = performance.now();
    return await launch(async (wallets) => {
      const account = await firstScreen(wallets, id);
      const reopen = performance.now() - launched;
      checkCounts(account, chain.end);
      return {
        residentBytes,
        times: { ...first, reopen, ...(await follow(wallets, account, chain)), ...(await addSmallWallets(wallets)) },
      };
    });
  } finally {
    // The store goes first, or each removal would make it drop that wallet's transactions.
    await deleteStore(STORE);
    await launch(async (wallets) => {
      for (const { id } of await wallets.list()) await wallets.remove(id);
    });
    await deleteStore(STORE);
  }
}
