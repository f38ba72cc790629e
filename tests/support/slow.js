// Marks variations and rare paths that the quick `npm test` leaves out, as it does the files named *.slow.js. CI runs
// them, and so does `npm test -- slow`.
import { test } from 'vitest';

export const SLOW = import.meta.env.MODE === 'slow';

/** The cases that only the slow run takes. */
export const ifSlow = (...cases) => (SLOW ? cases : []);

/** A test that only the slow run has. Unlike a skipped one, it is not reported as lacking. */
export const slowTest = (...definition) => void (SLOW && test(...definition));
