// The engine's own worker. It owns the WASM module, every file of the store and the downloads.
import { createClient } from '../client';
import { PerdixError, type Client, type OpenOptions, type SyncProgress } from '../client-api';
import { Engine } from '../engine/engine';
import { httpFiles } from '../sources/http';
import { MirrorSource } from '../sources/mirror';
import type { Reply, Request } from './messages';
import { openOpfsFolder } from './opfs';

let client: Client | undefined;
const running = new Map<number, AbortController>();

const reply = (message: Reply) => self.postMessage(message);

async function open({ store, threads = navigator.hardwareConcurrency, memory }: OpenOptions) {
  const engine = await Engine.start(await openOpfsFolder(store), threads, memory);
  client = await createClient(engine, async (url) => new MirrorSource(httpFiles(url), engine));
}

function perform({ id, method, args }: Extract<Request, { id: number }>, signal: AbortSignal): Promise<unknown> {
  if (method === 'open') return open(args[0] as OpenOptions);
  if (!client) throw new PerdixError('internal', 'The store is not open.');
  if (method === 'sync' || method === 'raise') {
    const onProgress = (progress: SyncProgress) => reply({ id, progress });
    args = [{ ...(args[0] as object), signal, onProgress }];
  }
  return Reflect.apply(client[method], client, args);
}

self.onmessage = async ({ data: request }: MessageEvent<Request>) => {
  if ('stop' in request) return running.get(request.stop)?.abort();
  const { id } = request;
  const controller = new AbortController();
  running.set(id, controller);
  try {
    reply({ id, result: await perform(request, controller.signal) });
  } catch (error) {
    const { kind, message, trouble } = PerdixError.from(error);
    reply({ id, error: { kind, message, trouble } });
  } finally {
    running.delete(id);
  }
};
