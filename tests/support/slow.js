// What only `npm test -- slow` runs, beside the files named *.slow.js: variations and rare paths that would take CI over
// its 15 minutes.
import { test } from 'vitest';

export const SLOW = import.meta.env.MODE === 'slow';

/** The cases that only the slow run takes. */
export const ifSlow = (...cases) => (SLOW ? cases : []);

/** A test that only the slow run has. Unlike a skipped one, it is not reported as lacking. */
export const slowTest = (...definition) => void (SLOW && test(...definition));
