// A site's requests to a wallet (CIP-30). Code outside workers/ imports this folder only through this file.
export { addSignatures } from './add-signatures';
export { answer, checkSigning, declined, isSigning, type SigningMethod } from './answer';
export { batchRefusal, reviewBatch, signBatch, type BatchReview } from './batch';
export { effectOf, type Destination, type Effect } from './effect';
export { API_ERROR, DappError } from './errors';
export { lacksCollateral } from './outputs';
export { reviewFile, type FileReview } from './review-file';
export { refusalToSign, reviewTransaction, unprovenRefusal, type TransactionReview } from './review';
export { reviewData, signData, type DataReview } from './sign-data';
export { signTransaction, type Keys } from './sign-transaction';
export { SignedLately, type SignedTransaction } from './signed-lately';
