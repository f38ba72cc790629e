import type { Effect, TransactionReview } from '../../../workers/dapp';

/** A site's transaction, or one from a file. One that the wallet is not to sign has no `signers`. */
export type Reviewed = Effect & Pick<TransactionReview, 'check'> & Partial<Pick<TransactionReview, 'signers'>>;
