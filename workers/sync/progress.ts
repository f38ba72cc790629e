// Joins what the downloads and the engine's stages have done, and tells a listener a few times a second.
import type { SyncOptions, SyncProgress } from '../client-api';
import type { Engine } from '../engine/engine';

const INTERVAL_MS = 250;

export type Downloads = Pick<SyncProgress, 'source' | 'totalBytes' | 'downloaded'>;

export function stopwatch(): () => number {
  const began = performance.now();
  return () => Math.round(performance.now() - began) / 1000;
}

/** Reports until `work` is done. The caller keeps `downloads` current. */
export async function withProgress<T>(
  engine: Engine,
  downloads: Downloads,
  { seconds, onProgress }: { seconds: () => number; onProgress: SyncOptions['onProgress'] },
  work: () => Promise<T>,
): Promise<T> {
  if (!onProgress) return work();
  let working = true;
  const timer = setInterval(async () => {
    // If the engine has failed, `work` says so.
    const stages = await engine.call('progress', {}).catch(() => null);
    if (stages && working) onProgress({ ...structuredClone(downloads), stages, seconds: seconds() });
  }, INTERVAL_MS);
  try {
    return await work();
  } finally {
    working = false;
    clearInterval(timer);
  }
}
