// What can go wrong with a Ledger, each with what the user should do about it.
import { WalletError, type WalletErrorCode } from '../../base/wallet-errors';

/** `reason` ends the sentence. */
export const cannotSign = (reason: string) =>
  new WalletError('deviceCannotSign', `A Ledger cannot sign this, because ${reason}.`);

export const tooLarge = () => cannotSign('it is too large for the device’s memory');

/** The device answered, but not with what was asked for. */
export const wrongAnswer = (what: string) =>
  new WalletError(
    'deviceFault',
    `${what} Nothing was sent. Check the device and its Cardano app in Ledger Live before you use it again.`,
  );

export const unplugged = () =>
  new WalletError('deviceUnplugged', 'The Ledger was disconnected. Plug it in, open its Cardano app, and try again.');

export const otherSeed = () =>
  new WalletError(
    'deviceOtherSeed',
    'This Ledger holds other keys than this wallet’s. Connect the right device, or unlock it with the PIN that goes with this wallet’s passphrase.',
  );

export const oldApp = (version: string, needed: string) =>
  new WalletError(
    'deviceAppVersion',
    `The Ledger’s Cardano app is version ${version}, and this needs ${needed} or later. Update it in Ledger Live.`,
  );

export const unknownApp = (version: string) =>
  new WalletError(
    'deviceAppVersion',
    `The Ledger’s Cardano app is version ${version}, which is newer than this version of Perdix can use. Update Perdix.`,
  );

const NOT_ALLOWED = 'The Ledger’s Cardano app does not allow this request.';

/** A status comes from the Cardano app, from another app, or from the device's own menu. */
const STATUSES: [statuses: number[], code: WalletErrorCode, message: string][] = [
  [[0x5515, 0x6982, 0x6b0c, 0x6e11], 'deviceLocked', 'The Ledger is locked. Enter its PIN, and try again.'],
  [
    [0x6511, 0x6d00, 0x6d02, 0x6e00, 0x6e01],
    'deviceWrongApp',
    'The Ledger’s Cardano app is not open. Open it on the device, and try again.',
  ],
  [[0x6985, 0x6e09], 'deviceRejected', 'You rejected it on the Ledger.'],
  [[0x6980], 'deviceBusy', 'The Ledger still shows an earlier question. Reject that on the device, and try again.'],
  [[0x6e07, 0x6e10], 'deviceCannotSign', NOT_ALLOWED],
];

const detailsOf = (status: number) => ({ status: `0x${status.toString(16).padStart(4, '0')}` });

export function failureOf(status: number): WalletError {
  const details = detailsOf(status);
  const [, code = 'deviceFault', message] = STATUSES.find(([statuses]) => statuses.includes(status)) ?? [];
  const unknown = `The Ledger answered with the error ${details.status}. Open its Cardano app again, and try once more.`;
  return new WalletError(code, message ?? unknown, details);
}

const APP_8 = { denied: 0x6982, outOfMemory: 0x6a84, unreadable: 0x6b };

/** Version 8 of the app refuses requests with statuses that elsewhere mean a locked device. */
export function failureOfApp8(status: number): WalletError {
  if (status === APP_8.outOfMemory) return tooLarge();
  const isRefusal = status === APP_8.denied || status >> 8 === APP_8.unreadable;
  return isRefusal ? new WalletError('deviceCannotSign', NOT_ALLOWED, detailsOf(status)) : failureOf(status);
}
