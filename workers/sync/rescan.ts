// Downloads the chain again, for the history that the watched IDs of a wallet store lack.
import type { ChainState } from './chain-state';
import type { BlockRange } from '../protocol/values';
import type { NamedSource } from '../sources/source';
import { jointFailure } from './failures';
import { refetch, startOf, type Refetch } from './refetch';

/** Whether blocks are wanted now that were not before, as happens when an ID is added. */
const hasGrown = (now: BlockRange | null, before: BlockRange) =>
  now !== null && (startOf(now) < startOf(before) || now.toSlot > before.toSlot);

/**
 * Each pass takes what is wanted when it begins. If more becomes wanted, the chunks that are on their way no longer
 * follow on, and the sources' listings may end too early. Neither is their fault, so a new pass lists them again.
 */
export async function rescanAll(
  engine: ChainState,
  sources: NamedSource[],
  controls: Omit<Refetch, 'wanted' | 'give'>,
) {
  const wantedNow = async () => (await engine.call('watched', {})).wanted;
  for (let wanted; !controls.signal.aborted && (wanted = await wantedNow());) {
    let known = wanted;
    async function give(name: string, bytes: Uint8Array) {
      const next = await engine.call('rescan', { name }, bytes).then(
        (result) => result.wanted,
        async (thrown: unknown) => {
          const now = await wantedNow();
          if (!hasGrown(now, known)) throw thrown;
          return now;
        },
      );
      return next && !hasGrown(next, known) ? (known = next) : null;
    }
    const failures = await refetch(engine, sources, { ...controls, wanted, give });
    if (failures.length > 0) throw jointFailure(failures);
  }
}
