// The failures that a site is told of (CIP-30, CIP-95). Scripts that run in every page import this, so it imports nothing.

export const API_ERROR = { invalidRequest: -1, internalError: -2, refused: -3, accountChange: -4 } as const;
export const TX_SIGN_ERROR = { proofGeneration: 1, userDeclined: 2, deprecatedCertificate: 3 } as const;
export const DATA_SIGN_ERROR = { proofGeneration: 1, addressNotPK: 2, userDeclined: 3 } as const;
export const TX_SEND_ERROR = { refused: 1, failure: 2 } as const;

/** What the site's promise is rejected with. */
export type DappFailure = { code: number; info: string } | { maxSize: number } | (string | DappFailure)[];

/** Its message goes to the site, so it names none of the user's sources or wallets. */
export class DappError extends Error {
  readonly code: number;

  constructor(code: number, info: string) {
    super(info);
    this.name = 'DappError';
    this.code = code;
  }

  toJSON(): DappFailure {
    return { code: this.code, info: this.message };
  }
}

export class PaginateError extends DappError {
  readonly pages: number;

  constructor(pages: number) {
    super(API_ERROR.invalidRequest, `There are only ${pages} pages.`);
    this.pages = pages;
  }

  override toJSON(): DappFailure {
    return { maxSize: this.pages };
  }
}

/** What `submitTxs` fails with (CIP-103): for each transaction, its id if it was sent, or else its failure. */
export class SubmitErrors extends DappError {
  readonly outcomes: (string | DappError)[];

  constructor(outcomes: (string | DappError)[]) {
    super(TX_SEND_ERROR.failure, 'Not all of the transactions were sent.');
    this.outcomes = outcomes;
  }

  override toJSON(): DappFailure {
    return this.outcomes.map((outcome) => (typeof outcome === 'string' ? outcome : outcome.toJSON()));
  }
}

export const invalidRequest = (info: string) => new DappError(API_ERROR.invalidRequest, info);
