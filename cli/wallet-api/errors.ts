// Failures as cardano-wallet reports them: a status, and a body with a code that clients go by.
import { PerdixError, WalletError, type WalletErrorCode } from '../../workers/base';

export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  readonly info: object | undefined;

  constructor(status: number, code: string, message: string, info?: object) {
    super(message);
    this.status = status;
    this.code = code;
    this.info = info;
  }

  static from(thrown: unknown): ApiError {
    if (thrown instanceof ApiError) return thrown;
    const { kind, message } = PerdixError.from(thrown);
    const known = thrown instanceof WalletError ? BY_WALLET_CODE[thrown.code] : undefined;
    const [status, code] = known ?? (kind === 'input' ? [400, 'bad_request'] : [500, 'unexpected_error']);
    return new ApiError(status, code, hasCode(thrown, 'tooLarge') ? `${message} ${MIGRATION_ADVICE}` : message);
  }
}

const MIGRATION_ADVICE = "POST /v2/wallets/ID/migrations to one of the wallet's own addresses joins its outputs.";

const BY_WALLET_CODE: Partial<Record<WalletErrorCode, [status: number, code: string]>> = {
  wrongPassword: [403, 'wrong_encryption_passphrase'],
  walletExists: [409, 'wallet_already_exists'],
  noSuchWallet: [404, 'no_such_wallet'],
  noKeys: [403, 'no_root_key'],
  notEnoughMoney: [403, 'not_enough_money'],
  outputTooSmall: [403, 'utxo_too_small'],
  tooLarge: [403, 'transaction_is_too_big'],
  noSuchPool: [404, 'no_such_pool'],
  // The specification has no code for this.
  noSuchDRep: [404, 'no_such_pool'],
  depositOwed: [403, 'non_null_rewards'],
  notRegistered: [403, 'not_delegating_to'],
  needsDRep: [403, 'withdrawal_not_possible_without_vote'],
  staleTip: [503, 'not_synced'],
  ruleBroken: [500, 'created_invalid_transaction'],
  // The specification has no code for this either.
  mayPayTwice: [403, 'created_invalid_transaction'],
  notTaken: [500, 'rejected_by_core_node'],
};

/** A part of a route that Perdix lacks. The fallback answers it, if there is one. */
export class Unsupported extends ApiError {
  constructor(what: string) {
    super(501, 'not_implemented', `Perdix does not support ${what}. With --fallback, a cardano-wallet answers it.`);
  }
}

export const badRequest = (message: string) => new ApiError(400, 'bad_request', message);
export const notImplemented = (message: string) => new ApiError(501, 'not_implemented', message);

export const hasCode = (thrown: unknown, code: WalletErrorCode): thrown is WalletError =>
  thrown instanceof WalletError && thrown.code === code;
