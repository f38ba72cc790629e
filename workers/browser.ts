// The client API in a browser. The engine and its store live in a worker; this side only passes messages, so the
// page's thread never blocks.
import type { Reply, Request, WorkerMethods } from './browser/messages';
import { checkBrowser, lockStore, storesFolder } from './browser/store';
import { PerdixError, type Client, type OpenOptions, type SyncOptions, type SyncProgress } from './client-api';

interface Pending {
  resolve(result: never): void;
  reject(error: PerdixError): void;
  onProgress?: (progress: SyncProgress) => void;
}

type Controls = Pick<SyncOptions, 'signal' | 'onProgress'>;

class EngineWorker {
  readonly #worker = new Worker(new URL('./browser/worker.ts', import.meta.url), { type: 'module', name: 'perdix' });
  readonly #pending = new Map<number, Pending>();
  #nextId = 0;
  #ended: PerdixError | undefined;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    this.#worker.onerror = (event) =>
      this.end(new PerdixError('internal', `The engine stopped: ${event.message || 'its script did not load'}.`));
  }

  call<Method extends keyof WorkerMethods>(
    method: Method,
    args: Parameters<WorkerMethods[Method]>,
    { signal, onProgress }: Controls = {},
  ): Promise<Awaited<ReturnType<WorkerMethods[Method]>>> {
    const id = this.#nextId++;
    const stop = () => this.#send({ stop: id });
    return new Promise<never>((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      // Through JSON, because a framework's reactive proxies cannot be posted.
      this.#send({ id, method, args: args.map((arg) => arg && JSON.parse(JSON.stringify(arg))) });
      this.#pending.set(id, { resolve, reject, onProgress });
      if (signal?.aborted) stop();
      signal?.addEventListener('abort', stop);
    }).finally(() => signal?.removeEventListener('abort', stop));
  }

  end(reason: PerdixError) {
    this.#ended ??= reason;
    this.#worker.terminate();
    for (const { reject } of this.#pending.values()) reject(reason);
    this.#pending.clear();
  }

  #send(request: Request) {
    this.#worker.postMessage(request);
  }

  #receive(reply: Reply) {
    const pending = this.#pending.get(reply.id);
    if ('progress' in reply) return pending?.onProgress?.(reply.progress);
    this.#pending.delete(reply.id);
    if ('error' in reply) pending?.reject(new PerdixError(reply.error.kind, reply.error.message, reply.error.trouble));
    else pending?.resolve(reply.result as never);
  }
}

export async function openClient(options: OpenOptions): Promise<Client> {
  checkBrowser();
  const unlock = await lockStore(options.store);
  const worker = new EngineWorker();
  const end = async () => {
    worker.end(new PerdixError('input', 'The client is closed.'));
    await unlock();
  };
  try {
    await worker.call('open', [options]);
  } catch (error) {
    await end();
    throw error;
  }
  let closing: Promise<void> | undefined;
  return {
    status: () => worker.call('status', []),
    sync: ({ signal, onProgress, ...rest }) => {
      // The worker's own address is not the page's, so relative sources are resolved here.
      const sources = rest.sources.map((source) => (/^\.{0,2}\//.test(source) ? absolute(source) : source));
      return worker.call('sync', [{ ...rest, sources }], { signal, onProgress });
    },
    raise: (controls) => worker.call('raise', [], controls),
    epochs: (...args) => worker.call('epochs', args),
    search: (...args) => worker.call('search', args),
    balance: (...args) => worker.call('balance', args),
    historyPage: (...args) => worker.call('historyPage', args),
    history: (...args) => worker.call('history', args),
    transaction: (...args) => worker.call('transaction', args),
    block: (...args) => worker.call('block', args),
    // A worker that has already failed has nothing left to close.
    close: () => (closing ??= worker.call('close', []).then(end, end)),
  };
}

const absolute = (path: string) => new URL(path, location.href).href;

/** Deletes a store's chain data. No client may have it open. */
export async function deleteStore(name: string): Promise<void> {
  checkBrowser();
  const unlock = await lockStore(name);
  try {
    await (await storesFolder()).removeEntry(name, { recursive: true });
  } catch (error) {
    if (error instanceof DOMException && error.name === 'NotFoundError') return;
    throw PerdixError.from(error, 'storage', 'Could not delete the store');
  } finally {
    await unlock();
  }
}
