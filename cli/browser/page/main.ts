// The page that `perdix --browser` opens: the app's own client API, for ../client.ts to call.
import { openClient } from '../../../workers/browser';
import { PerdixError, type Client, type OpenOptions, type SyncProgress } from '../../../workers/client-api';

export type PageMethod = keyof Client | 'open' | 'stop';

declare global {
  /** Resolves with the JSON of `{ result }` or `{ error }`. */
  var perdixCall: (method: PageMethod, args: unknown[]) => Promise<string>;
  /** The command provides it. */
  var perdixProgress: (progress: SyncProgress) => void;
}

let client: Client;
let running = new AbortController();

async function perform(method: PageMethod, args: unknown[]): Promise<unknown> {
  if (method === 'open') return void (client = await openClient(args[0] as OpenOptions));
  if (method === 'stop') return running.abort();
  if (method === 'sync' || method === 'raise') {
    running = new AbortController();
    args = [{ ...(args[0] as object), signal: running.signal, onProgress: globalThis.perdixProgress }];
  }
  return Reflect.apply(client[method], client, args);
}

globalThis.perdixCall = (method, args) =>
  perform(method, args).then(
    (result) => JSON.stringify({ result }),
    (thrown: unknown) => {
      const { kind, message } = PerdixError.from(thrown);
      return JSON.stringify({ error: { kind, message } });
    },
  );
