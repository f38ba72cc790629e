import type { Effect } from '../../../workers/dapp/effect';
import type { TransactionReview } from '../../../workers/dapp/review';

/** A site's transaction, or one from a file. That is signed already, and so has no `signers`. */
export type Reviewed = Effect & Pick<TransactionReview, 'check'> & Partial<Pick<TransactionReview, 'signers'>>;
