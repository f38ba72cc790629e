// Every run tests each behaviour once. `npm test -- slow` adds its variations, and the files named *.slow.js.
import { test } from 'vitest';

export const SLOW = import.meta.env.MODE === 'slow';

/** The cases that only the slow run takes. */
export const ifSlow = (...cases) => (SLOW ? cases : []);

/** A test that only the slow run has. Unlike a skipped one, it is not reported as lacking. */
export const slowTest = (...definition) => void (SLOW && test(...definition));
