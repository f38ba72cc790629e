// One conversation with a Ledger: opens the line, makes sure that a usable Cardano app answers, and closes the line.
import { Ada, DeviceStatusError } from '@cardano-foundation/ledgerjs-hw-app-cardano';
import { PerdixError } from '../../base/errors';
import { messageOf } from '../../base/thrown';
import { Turns } from '../../base/turns';
import type { ConnectLedger, LedgerTransport } from '../ledger-api';
import { failureOf, oldApp, unknownApp, unplugged, wrongAnswer } from './failures';

/** The least versions of the app. 7.0 is the first that knows the Conway era. */
export const APP_FOR = { transactions: [7, 0], messages: [7, 1] } as const;

const SUCCESS = 0x9000;

/** The app keeps the state of one request, so two at once would spoil both. */
const turns = new Turns();

/** The part of a transport that the library uses. Going through `exchange` tells a broken line from a refusal. */
function appOn(transport: LedgerTransport): Ada {
  async function send(cla: number, ins: number, p1: number, p2: number, data: Uint8Array): Promise<Buffer> {
    const apdu = Buffer.concat([Uint8Array.of(cla, ins, p1, p2, data.length), data]);
    const answer = Buffer.from(await transport.exchange(apdu).catch(() => Promise.reject(unplugged())));
    const statusCode = answer.readUInt16BE(answer.length - 2);
    if (statusCode !== SUCCESS) throw Object.assign(new Error('The device refused.'), { statusCode });
    return answer;
  }
  return new Ada({ send, decorateAppAPIMethods() {} } as unknown as Ada['transport']);
}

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
  use: (app: Ada) => Promise<Result>,
): Promise<Result> {
  return turns.take(async () => {
    const transport = await connect();
    try {
      const app = appOn(transport);
      const { version, compatibility } = await versionOf(app);
      const { major, minor, patch } = version;
      if (major < leastMajor || (major === leastMajor && minor < leastMinor)) {
        throw oldApp(`${major}.${minor}.${patch}`, `${leastMajor}.${leastMinor}`);
      }
      if (!compatibility.isCompatible) throw unknownApp(`${major}.${minor}.${patch}`);
      return await use(app);
    } catch (error) {
      if (error instanceof PerdixError) throw error;
      if (error instanceof DeviceStatusError) throw failureOf(error.code);
      throw wrongAnswer(`The Ledger’s answer cannot be read (${messageOf(error)}).`);
    } finally {
      await transport.close().catch(() => {});
    }
  });
}
