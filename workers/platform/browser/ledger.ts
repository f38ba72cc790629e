// The line to a Ledger in a browser, over WebHID. It works only in a window, and the first time only after a click,
// since the browser then asks the user to choose the device.
import { messageOf } from '../../base/thrown';
import { WalletError } from '../../base/wallet-errors';
import type { LedgerTransport } from '../../signer/ledger-api';
import { provideBuffer } from '../../signer/ledger-signer';

export const canReachLedger = () => 'hid' in navigator;

export async function connectLedger(): Promise<LedgerTransport> {
  if (!canReachLedger()) {
    throw new WalletError(
      'deviceMissing',
      'This browser cannot reach a Ledger. Use Chrome, Edge or Brave on a computer, since they have WebHID.',
    );
  }
  await provideBuffer();
  const { default: WebHid } = await import('@ledgerhq/hw-transport-webhid');
  const device = (await WebHid.list())[0] ?? (await chosenDevice());
  const transport = await WebHid.open(device).catch((error: unknown) => {
    throw new WalletError(
      'deviceBusy',
      `The Ledger cannot be opened. Close Ledger Live and any other wallet that uses it, and try again. (${messageOf(error)})`,
    );
  });

  // The library would wait for ever for a device that is unplugged while it shows a question, and so would its `close`.
  const gone = new Promise<never>((_, reject) => transport.on('disconnect', reject));
  gone.catch(() => {});
  return {
    exchange: (apdu) => Promise.race([transport.exchange(Buffer.from(apdu)), gone]),
    close: () => Promise.race([transport.close(), gone]),
  };
}

const LEDGER_VENDOR = 0x2c97;

async function chosenDevice(): Promise<unknown> {
  const { hid } = navigator as unknown as { hid: { requestDevice(options: object): Promise<unknown[]> } };
  const [device] = await hid.requestDevice({ filters: [{ vendorId: LEDGER_VENDOR }] }).catch(() => []);
  if (device) return device;
  throw new WalletError(
    'deviceMissing',
    'No Ledger was found. Plug it in, unlock it, open its Cardano app, and choose it when the browser asks.',
  );
}
