// The page that `perdix --browser` opens: the app's own client API, for ../client.ts to call.
import { base64 } from '@scure/base';
import { errorToData } from '../../../workers/base';
import { CLIENT_METHODS, type Client, type ClientMethod, type OpenOptions } from '../../../workers/client';
import { openClient } from '../../../workers/platform/browser';
import type { Status } from '../../../workers/protocol';
import type { SyncOptions } from '../../../workers/sync';

export type PageMethod = ClientMethod | 'open' | 'stop';
export type Callback = 'onProgress' | 'onCaughtUp';

declare global {
  /** Resolves with the JSON of `{ result }` or `{ error }`. `stop` aborts the job that it names, or all. */
  var perdixCall: (method: PageMethod, args: unknown[]) => Promise<string>;
  /** The command provides these. */
  var perdixCommitted: ((status: Status) => void) | undefined;
  var perdixTell: ((job: ClientMethod, callback: Callback, value: unknown) => void) | undefined;
}

let client: Client;
const jobs = new Map<AbortController, ClientMethod>();

/** The command hands over a snapshot on its disk as a user would pick it, and leaves `from` empty. */
const pickedFiles = () => [...document.querySelectorAll('input')].flatMap(({ files }) => [...(files ?? [])]);

async function perform(method: PageMethod, args: unknown[]): Promise<unknown> {
  if (method === 'open') {
    client = await openClient(args[0] as OpenOptions);
    return void client.subscribe((status) => globalThis.perdixCommitted?.(status));
  }
  if (method === 'stop') return jobs.forEach((job, controller) => (args[0] ?? job) === job && controller.abort());
  if (method === 'submit') args = [Uint8Array.from(args[0] as number[]), args[1]];
  if (method === 'snapshotPiece') {
    const piece = await client.snapshotPiece(args[0] as string | undefined);
    return { ...piece, bytes: base64.encode(piece.bytes) };
  }
  if (CLIENT_METHODS[method] === 'call') return Reflect.apply(client[method], client, args);

  const options = args[0] as Partial<SyncOptions> | undefined;
  if (options?.startFrom?.from === '') options.startFrom.from = pickedFiles();
  const controller = new AbortController();
  const forward = (callback: Callback) => (value: unknown) => globalThis.perdixTell?.(method, callback, value);
  const onCaughtUp = method === 'sync' ? forward('onCaughtUp') : undefined;
  const controls = { signal: controller.signal, onProgress: forward('onProgress'), onCaughtUp };
  jobs.set(controller, method);
  try {
    return await Reflect.apply(client[method], client, [{ ...options, ...controls }]);
  } finally {
    jobs.delete(controller);
  }
}

globalThis.perdixCall = (method, args) =>
  perform(method, args).then(
    (result) => JSON.stringify({ result }),
    (thrown: unknown) => JSON.stringify({ error: errorToData(thrown) }),
  );
