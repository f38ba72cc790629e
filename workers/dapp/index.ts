// A site's requests to a wallet (CIP-30). Code outside workers/ imports this folder only through this file.
export { addSignatures } from './add-signatures';
export { answer, checkSigning, declined } from './answer';
export { effectOf, type Destination, type Effect } from './effect';
export { API_ERROR, DappError } from './errors';
export { reviewFile, type FileReview } from './review-file';
export { cannotSign, reviewTransaction, unprovenRefusal, type TransactionReview } from './review';
export { reviewData, signData, type DataReview } from './sign-data';
export { signTransaction } from './sign-transaction';
export { SignedLately, type SignedTransaction } from './signed-lately';
