// The failures of wallets that a program may want to tell apart.
import { PerdixError } from './errors';
import type { ErrorKind } from './errors';

export type WalletErrorCode =
  | 'badPhrase'
  | 'legacyPhrase'
  | 'weakPassword'
  | 'wrongPassword'
  | 'walletExists'
  | 'noSuchWallet'
  | 'noKeys'
  | 'damagedRecord'
  | 'newerRecord'
  | 'badBackup'
  | 'tooManyAccounts'
  | 'badAddress'
  | 'badHandle'
  | 'handleMoved'
  | 'wrongNetwork'
  | 'badAmount'
  | 'badInput'
  | 'notEnoughMoney'
  | 'outputTooSmall'
  | 'tooLarge'
  | 'noSuchPool'
  | 'noSuchDRep'
  | 'noSuchAction'
  | 'notDRep'
  | 'alreadyDRep'
  | 'badAnchor'
  | 'notRegistered'
  | 'depositOwed'
  | 'noRewards'
  | 'needsDRep'
  | 'staleTip'
  | 'ruleBroken'
  | 'mayPayTwice'
  | 'notTaken'
  | 'deviceMissing'
  | 'deviceBusy'
  | 'deviceLocked'
  | 'deviceWrongApp'
  | 'deviceAppVersion'
  | 'deviceOtherSeed'
  | 'deviceRejected'
  | 'deviceUnplugged'
  | 'deviceCannotSign'
  | 'deviceFault';

export class WalletError extends PerdixError {
  readonly code: WalletErrorCode;
  /** Amounts and names that the message also gives, such as `shortfall` or `minimum`. */
  readonly details: Record<string, string>;

  constructor(code: WalletErrorCode, message: string, details: Record<string, string> = {}, kind: ErrorKind = 'input') {
    super(kind, message);
    this.code = code;
    this.details = details;
  }
}

/** Has a failure of `read` say which `field` of a request it is about, and start with `title` if there is one. */
export function inField<Value>(field: string, title: string | undefined, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof WalletError)) throw error;
    const message = title ? `${title}: ${error.message}` : error.message;
    throw new WalletError(error.code, message, { ...error.details, field }, error.kind);
  }
}
