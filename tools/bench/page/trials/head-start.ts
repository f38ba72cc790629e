// A head start as a user lives it: the snapshot, a restored wallet and its first payment, and then new blocks while the
// proof runs. It all happens in one sync of the app's own client.
import type { Client } from '../../../../workers/client';
import { deleteStore, openClient, openWallets } from '../../../../workers/platform/browser';
import type { Start } from '../../../../workers/protocol';
import type { Wallets } from '../../../../workers/wallet';
import { mirrorUrl } from '../bench';
import { AGGREGATOR_PATH, type HeadStartFacts, type SnapshotFacts } from '../plan';
import { checkMilestone } from './sync-to';
import { Follower, tell, type BlockTime } from './tail';
import { PASSWORD, check, restore } from './wallet';

type Chain = HeadStartFacts & SnapshotFacts & { path: string };

const STORE = 'bench-trial';
/** While the proof runs, a new block comes this often. Mainnet has one every 20 seconds. */
const BLOCK_EVERY_MS = 1000;

/** Resolves with a store's start, once that `fits`. */
const startThat = (client: Client, fits: (start: Start) => boolean) =>
  new Promise<Start>((resolve) => client.subscribe(({ start }) => start && fits(start) && resolve(start)));

async function signPayment(wallets: Wallets, { wallet, payee }: Chain) {
  const { account } = await restore(wallets);
  const { utxos, lovelace } = account.summary();
  check(utxos === wallet.utxos && lovelace === wallet.lovelace, `The wallet has ${lovelace} in ${utxos} outputs`);
  const draft = await account.spending.draft({ payments: [{ address: payee, lovelace: '250000000' }] });
  return { account, signed: await account.spending.sign(draft, PASSWORD) };
}

/** Takes all of the tail, and gives the times of the blocks that came before the verdict. */
async function timeBlocks(follower: Follower, { end, afterTail }: Chain, verdict: Promise<unknown>) {
  const times: BlockTime[] = [];
  const proof = { running: true };
  const ended = verdict.then(() => (proof.running = false));
  for (let left = afterTail.blocks - end.blocks; left > 0; left--) {
    await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, BLOCK_EVERY_MS))]);
    const counts = proof.running;
    const time = await follower.nextBlock();
    if (counts) times.push(time);
  }
  return times;
}

async function measureHeadStart(client: Client, wallets: Wallets, chain: Chain) {
  const [began, cpuBefore] = [performance.now(), (await globalThis.perdixCpuSeconds?.()) ?? NaN];
  const mark = async () => ({
    seconds: (performance.now() - began) / 1000,
    cpuSeconds: ((await globalThis.perdixCpuSeconds?.()) ?? NaN) - cpuBefore,
    residentBytes: (await globalThis.perdixPeakMemory?.()) ?? NaN,
  });
  const imported = startThat(client, () => true).then(mark);
  const verdict = startThat(client, ({ state }) => state !== 'provisional');
  const proven = verdict.then(mark);
  const follower = new Follower(client, chain, {
    network: { config: chain.config, genesisUrls: [] },
    keeping: 'wallet',
    startFrom: { from: `mithril:${mirrorUrl({ path: AGGREGATOR_PATH })}`, ancillaryKey: chain.ancillaryKey },
  });
  await follower.reach(chain.end.hash);
  const caughtUp = await mark();
  const { account, signed } = await signPayment(wallets, chain);
  const paid = await mark();
  const { violation } = await account.spending.check(signed.cbor);
  check(violation === null, `The ledger refuses the payment: ${violation?.message}`);

  const blockTimes = await timeBlocks(follower, chain, verdict);
  const { state, digest, report } = await follower.meanwhile(verdict);
  check(state === 'proven', `The snapshot is ${state}: ${report?.summary}`);
  check(digest === chain.digest, `The snapshot has the digest ${digest}, and a sync from genesis ${chain.digest}`);
  checkMilestone(await follower.stop(), chain.afterTail);
  return { marks: { imported: await imported, caughtUp, paid, proven: await proven }, blockTimes };
}

export async function headStartTrial(chain: Chain) {
  await tell(chain, 'rewind');
  await deleteStore(STORE);
  const client = await openClient({ store: STORE });
  const wallets = openWallets(client, 'bench');
  try {
    return await measureHeadStart(client, wallets, chain);
  } finally {
    for (const { id } of await wallets.list().catch(() => [])) await wallets.remove(id);
    await wallets.close();
    await client.close();
    await deleteStore(STORE);
  }
}
