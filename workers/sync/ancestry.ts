// Follows the hashes of a source's chain from one block to a later one. It judges no block, and believes no listing.
import { PerdixError } from '../base/errors';
import type { Point } from '../protocol/types';
import type { Source } from '../sources/source';
import type { ChainState } from './chain-state';
import { indexAt, indexBeyond } from './locate';

/** A hostile location can name any number of members. */
const MOST_MEMBERS = 8;

async function follow(engine: ChainState, source: Source, from: Point, to: Point, signal: AbortSignal) {
  const { byronEpochSlots } = (await engine.call('status', {})).network;
  const chunks = await source.list(signal, undefined, async () => (await engine.call('points', {})).points);
  const first = Math.max(await indexAt(chunks, from, byronEpochSlots), 0);
  let reached: string | undefined;
  for (const chunk of chunks.slice(first, await indexBeyond(chunks, to.slot, byronEpochSlots))) {
    const { blocks } = await engine.call('listBlocks', { byronEpochSlots }, await chunk.load(signal));
    for (const { hash, previous } of blocks) {
      if (reached === undefined && hash !== from.hash) continue;
      if (reached !== undefined && previous !== reached) return false;
      if (hash === to.hash) return true;
      reached = hash;
    }
    if (reached === undefined) return false;
  }
  return false;
}

/** Whether the source shows that `to` is `from` or descends from it. Undefined if the source could not be read. */
export async function leadsTo(engine: ChainState, source: Source, from: Point, to: Point, signal: AbortSignal) {
  const ask = (each: Source) =>
    follow(engine, each, from, to, signal).catch((thrown: unknown) => {
      if (!['source', 'input'].includes(PerdixError.from(thrown).kind)) throw thrown;
      return undefined;
    });
  const answers = [await ask(source)];
  for (const member of [...(source.members?.values() ?? [])].slice(0, MOST_MEMBERS)) {
    if (!answers.includes(true) && !member.sendsOnly) answers.push(await ask(member));
  }
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}
