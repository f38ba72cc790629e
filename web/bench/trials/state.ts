// A chain with a large state: its sync, its rewards, and then its last blocks one at a time.
import type { Client } from '../../../workers/client-api';
import { mirrorUrl } from '../bench';
import type { StateFacts, TailStep } from '../plan';
import { checkMilestone, syncTo } from './sync-to';

type Chain = StateFacts & { path: string };

/** The wait for the next look is in no figure, so this only keeps the trial short. */
const POLL_MS = 50;

async function tell(chain: Chain, step: TailStep) {
  const response = await fetch(mirrorUrl(chain) + step, { method: 'POST' });
  if (!response.ok) throw new Error(`The server could not ${step} the chain's tail (HTTP ${response.status}).`);
  return response.json();
}

/** Fails unless every account of the sample was paid, and holds what it was paid. */
async function countPaid(client: Client, stakeAddresses: string[]) {
  for (const address of stakeAddresses) {
    const { rewards = [], rewardBalance = '0' } = await client.balance(address);
    const paid = rewards.reduce((total, { lovelace }) => total + BigInt(lovelace), 0n);
    if (paid === 0n || paid !== BigInt(rewardBalance)) {
      throw new Error(`${address} was paid ${paid} lovelace of rewards, and holds ${rewardBalance}.`);
    }
  }
  return stakeAddresses.length;
}

/** Milliseconds until a query has found a block: from before the server is told to announce it, and from its download. */
export interface BlockTime {
  announced: number;
  sent: number;
}

async function followTail(client: Client, chain: Chain): Promise<BlockTime[]> {
  const stop = new AbortController();
  let onTip: (hash?: string) => void = () => {};
  const following = client.sync({
    sources: [mirrorUrl(chain)],
    validation: 'full',
    follow: true,
    pollMs: POLL_MS,
    signal: stop.signal,
    onCaughtUp: ({ tip }) => onTip(tip?.hash),
  });
  const ended = following.then(({ outcome }) => Promise.reject(new Error(`The sync ended early: ${outcome}.`)));
  const reach = (wanted: string) =>
    Promise.race([ended, new Promise<void>((reached) => (onTip = (hash) => hash === wanted && reached()))]);

  const times = [];
  await reach(chain.end.hash);
  while (times.length < chain.afterTail.blocks - chain.end.blocks) {
    const hash: string = await Promise.race([ended, tell(chain, 'hold')]);
    const began = performance.now();
    await Promise.all([reach(hash), tell(chain, 'release')]);
    const block = await client.block({ hash });
    const announced = performance.now() - began;
    times.push({ announced, sent: announced - (await tell(chain, 'lag')) });
    if (block?.validation !== 'full') throw new Error(`The store does not show block ${hash} as checked in full.`);
  }
  stop.abort();
  checkMilestone(await following, chain.afterTail);
  return times;
}

export async function stateTrial(chain: Chain) {
  const hasTail = chain.afterTail.blocks > chain.end.blocks;
  if (hasTail) await tell(chain, 'rewind');
  return syncTo(chain, chain.end, { validation: 'full' }, async (client) => ({
    paid: await countPaid(client, chain.stakeAddresses),
    blockTimes: hasTail ? await followTail(client, chain) : [],
  }));
}
