import type { Engine } from '../engine/engine';
import { onAbort } from '../sources/waiting';

/** Passes the signal on to the engine, whose running `sync…` method then returns soon. */
export async function interruptible<T>(engine: Engine, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  // If the engine has failed, `work` says so.
  const forget = onAbort(signal, () => void engine.call('interrupt', {}).catch(() => {}));
  try {
    return await work();
  } finally {
    forget();
  }
}
