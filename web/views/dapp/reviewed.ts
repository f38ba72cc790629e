import type { Destination, Effect, TransactionReview } from '../../../workers/dapp';
import { recogniser, type Account, type Contact, type Recognition } from '../../../workers/wallet';

export type Payee = Destination & Recognition;

/** A site's transaction, or one from a file. One that the wallet is not to sign has no `signers`. */
export interface Reviewed
  extends Effect, Pick<TransactionReview, 'check'>, Partial<Pick<TransactionReview, 'signers'>> {
  outputs: Payee[];
}

/** Gives what adds to a review who its payees are, or whom they only look like. */
export function namingPayees(account: Account, contacts: Contact[]) {
  const recognise = recogniser(account, contacts);
  return <Review extends Effect>(review: Review): Review => ({
    ...review,
    outputs: review.outputs.map((output) => ({ ...output, ...recognise(output.address) })),
  });
}
