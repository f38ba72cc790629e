import type { ChainState } from './chain-state';
import { onAbort } from '../sources/waiting';

const REPEAT_MS = 100;

/** Passes the signal on to the engine, whose running `sync…` method then returns soon. */
export async function interruptible<T>(engine: ChainState, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  // If the engine has failed, `work` says so.
  const interrupt = () => void engine.call('interrupt', {}).catch(() => {});
  let timer: ReturnType<typeof setInterval> | undefined;
  const forget = onAbort(signal, () => {
    interrupt();
    // Each of those methods clears the interrupt when it begins, and one may have been waiting for its turn.
    timer = setInterval(interrupt, REPEAT_MS);
  });
  try {
    return await work();
  } finally {
    forget();
    clearInterval(timer);
  }
}
