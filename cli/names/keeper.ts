// Keeps a server's names up to date in the background.
import { messageOf } from '../../workers/base';
import type { NetworkFiles } from '../../workers/network';
import { withEngine } from '../../workers/platform/node';
import { pause } from '../../workers/sources';
import { warn } from '../output/progress';
import { gatherNames, type Gathering } from './gather';
import { mayContactHosts, publicHosts } from './hosts';
import { linksInMirror } from './links';

const HOUR = 3_600_000;
const REST_MS = { afterSuccess: 6 * HOUR, afterTrouble: HOUR };

const failureText = (error: unknown) => `Could not gather names: ${messageOf(error)}`;

/** Gathers when it is asked to, but never twice at once, and no sooner than a rest allows. */
export class NamesKeeper {
  readonly #gathering: Gathering;
  #nextTime = 0;

  constructor(gathering: Gathering) {
    this.#gathering = gathering;
  }

  /** Never fails. */
  async keepUp(): Promise<void> {
    if (Date.now() < this.#nextTime) return;
    this.#nextTime = Infinity;
    let rest = REST_MS.afterSuccess;
    const complain = (message: string) => {
      rest = REST_MS.afterTrouble;
      this.#gathering.warn(message);
    };
    await gatherNames({ ...this.#gathering, warn: complain }).catch((error) => complain(failureText(error)));
    this.#nextTime = Date.now() + rest;
  }
}

/** How a mirror's names are gathered: by the links in its own blocks. Undefined if there is nothing to gather from. */
export async function gatheringForMirror(folder: string, { config, genesis }: NetworkFiles, given?: string[]) {
  if (!given && !mayContactHosts()) return undefined;
  const { name, byronEpochSlots } = await withEngine(
    (engine) => engine.call('describeNetwork', { config, genesis }),
    1,
  );
  const hosts = publicHosts(name);
  return hosts || given ? { folder, hosts, given, warn, findLinks: linksInMirror(folder, byronEpochSlots) } : undefined;
}

/** For a mirror that this process writes. It goes on in the background until the signal. */
export function keepMirrorNamed(folder: string, network: NetworkFiles, signal: AbortSignal): void {
  async function run() {
    const gathering = await gatheringForMirror(folder, network);
    const keeper = gathering && new NamesKeeper({ ...gathering, signal });
    while (keeper && !signal.aborted) await keeper.keepUp().then(() => pause(HOUR, signal));
  }
  run().catch((error: unknown) => warn(failureText(error)));
}
