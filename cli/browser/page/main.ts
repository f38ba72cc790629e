// The page that `perdix --browser` opens: the app's own client API, for ../client.ts to call.
import { base64 } from '@scure/base';
import { errorToData } from '../../../workers/base';
import { CLIENT_METHODS, type Client, type ClientMethod, type OpenOptions } from '../../../workers/client';
import { openClient } from '../../../workers/platform/browser';
import type { Status } from '../../../workers/protocol';
import type { StartFrom } from '../../../workers/sync';

export type PageMethod = ClientMethod | 'open' | 'stop';
export type Callback = 'onProgress' | 'onCaughtUp';

/** In place of files, `from` has the paths of those that the command has picked in the page's one input. */
export type PageStartFrom = Omit<StartFrom, 'from'> & { from: string | string[] };

declare global {
  /** Resolves with the JSON of `{ result }` or `{ error }`. `stop` aborts the job that it names, or all. */
  var perdixCall: (method: PageMethod, args: unknown[]) => Promise<string>;
  /** The command provides these. */
  var perdixCommitted: ((status: Status) => void) | undefined;
  var perdixTell: ((job: ClientMethod, callback: Callback, value: unknown) => void) | undefined;
}

let client: Client;
const jobs = new Map<AbortController, ClientMethod>();

/** Each file is named by its whole path, since the files of a node's snapshot are known by their folders. */
function withPickedFiles({ from, ...rest }: PageStartFrom): StartFrom {
  if (typeof from === 'string') return { ...rest, from };
  const files = [...(document.querySelector('input')?.files ?? [])];
  return { ...rest, from: files.map((file, at) => new File([file], from[at] ?? file.name)) };
}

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

  const { startFrom, ...options } = (args[0] ?? {}) as { startFrom?: PageStartFrom };
  const start = startFrom && { startFrom: withPickedFiles(startFrom) };
  const controller = new AbortController();
  const forward = (callback: Callback) => (value: unknown) => globalThis.perdixTell?.(method, callback, value);
  const onCaughtUp = method === 'sync' ? forward('onCaughtUp') : undefined;
  const controls = { signal: controller.signal, onProgress: forward('onProgress'), onCaughtUp };
  jobs.set(controller, method);
  try {
    return await Reflect.apply(client[method], client, [{ ...options, ...start, ...controls }]);
  } finally {
    jobs.delete(controller);
  }
}

globalThis.perdixCall = (method, args) =>
  perform(method, args).then(
    (result) => JSON.stringify({ result }),
    (thrown: unknown) => JSON.stringify({ error: errorToData(thrown) }),
  );
