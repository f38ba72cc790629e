import type { Amount } from '../../../workers/types';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** "1.25M", for comparing stakes at a glance. */
export const roundAda = (lovelace: Amount) => compact.format(BigInt(lovelace) / 1_000_000n);
