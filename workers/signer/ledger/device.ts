// One conversation with a Ledger: opens the line, makes sure that a usable Cardano app answers, and closes the line.
import { Ada, DeviceStatusError } from '@cardano-foundation/ledgerjs-hw-app-cardano';
import { PerdixError } from '../../base/errors';
import { messageOf } from '../../base/thrown';
import { Turns } from '../../base/turns';
import type { ConnectLedger, LedgerTransport } from '../ledger-api';
import type { App } from './app';
import { app8On, type Send } from './app8';
import { failureOf, failureOfApp8, oldApp, unknownApp, unplugged, wrongAnswer } from './failures';

/** The least versions of the app. 7.0 is the first that knows the Conway era. */
export const APP_FOR = { transactions: [7, 0], messages: [7, 1] } as const;

const [APP_CLASS, SUCCESS] = [0xd7, 0x9000];

/** The app keeps the state of one request, so two at once would spoil both. */
const turns = new Turns();

/** Resolves with the answer and its status. Going through `exchange` tells a broken line from a refusal. */
async function exchange(transport: LedgerTransport, header: number[], data: Uint8Array): Promise<Buffer> {
  const apdu = Buffer.concat([Uint8Array.of(...header, data.length), data]);
  const answer = Buffer.from(await transport.exchange(apdu).catch(() => Promise.reject(unplugged())));
  const status = answer.readUInt16BE(answer.length - 2);
  if (status !== SUCCESS) throw new DeviceStatusError(status);
  return answer;
}

/** The library is given only the part of a transport that it uses. */
function libraryOn(transport: LedgerTransport): Ada {
  const send = (cla: number, ins: number, p1: number, p2: number, data: Uint8Array) =>
    exchange(transport, [cla, ins, p1, p2], data);
  return new Ada({ send, decorateAppAPIMethods() {} } as unknown as Ada['transport']);
}

const senderOn =
  (transport: LedgerTransport): Send =>
  (instruction, stage, data) =>
    exchange(transport, [APP_CLASS, instruction, stage, 0], data).then(
      (answer) => answer.subarray(0, -2),
      (error: unknown) => Promise.reject(error instanceof DeviceStatusError ? failureOfApp8(error.code) : error),
    );

const STILL_IN_CALL = 0x6e04;

/** If an earlier request was cut short, the app refuses the next one and then starts afresh. */
const versionOf = (app: Ada) =>
  app.getVersion().catch((error: unknown) => {
    if (error instanceof DeviceStatusError && error.code === STILL_IN_CALL) return app.getVersion();
    throw error;
  });

export function withDevice<Result>(
  connect: ConnectLedger,
  [leastMajor, leastMinor]: readonly [number, number],
  use: (app: App) => Promise<Result>,
): Promise<Result> {
  return turns.take(async () => {
    const transport = await connect();
    try {
      const library = libraryOn(transport);
      const { major, minor, patch } = (await versionOf(library)).version;
      if (major < leastMajor || (major === leastMajor && minor < leastMinor)) {
        throw oldApp(`${major}.${minor}.${patch}`, `${leastMajor}.${leastMinor}`);
      }
      if (major > 8) throw unknownApp(`${major}.${minor}.${patch}`);
      return await use(major === 8 ? app8On(senderOn(transport)) : library);
    } catch (error) {
      if (error instanceof PerdixError) throw error;
      if (error instanceof DeviceStatusError) throw failureOf(error.code);
      throw wrongAnswer(`The Ledger’s answer cannot be read (${messageOf(error)}).`);
    } finally {
      await transport.close().catch(() => {});
    }
  });
}
