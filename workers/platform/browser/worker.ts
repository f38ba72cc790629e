// The engine's own worker, of which a store has one, in the tab that leads. It owns the WASM module, every file of the
// store and the downloads, and it serves all tabs alike, over their channel.
import type { OpenOptions } from '../../client/client-api';
import { assets } from '../../engine/assets';
import { JobQueue, type JobHost } from './jobs';
import {
  isJob,
  outcomeOf,
  sharedName,
  type Call,
  type EngineMessage,
  type Job,
  type JobMethod,
  type Message,
  type Start,
} from './messages';
import { OpenStore } from './open-store';

function serve({ version, tab, options, mark, jobs, assets: pageAssets }: Start) {
  Object.assign(assets, pageAssets);
  const engine = crypto.randomUUID();
  const channel = new BroadcastChannel(sharedName(options.store));
  const store = new OpenStore(
    options,
    mark,
    (notice) => self.postMessage(notice),
    (status) => post({ type: 'committed', status }),
  );
  /** Set once this tab is closing. Other tabs' calls then go unanswered, and are made again to the next engine. */
  let leaving = false;

  const post = (message: EngineMessage) => channel.postMessage({ ...message, version, engine } satisfies Message);
  const postState = () => post({ type: 'state', jobs: queues.flatMap((queue) => queue.unfinished) });
  const host: JobHost = { perform: (method, options) => store.call(method, [options]), post, changed: postState };

  // A raise and a rescan can each run beside the other jobs.
  const queues = [new JobQueue(host), new JobQueue(host), new JobQueue(host)] as const;
  const queueFor = (method: JobMethod) => queues[method === 'raise' ? 1 : method === 'rescan' ? 2 : 0];

  async function leave() {
    leaving = true;
    await Promise.all(queues.map((queue) => queue.leave(tab)));
    await store.close();
  }

  async function answer({ id, method, args }: Call) {
    if (isJob(method)) return queueFor(method).ask(id, method, args[0] as Job['options']);
    if (method === 'pauseProof') queueFor('sync').noteProofPause(args[0] === true);
    const isOwn = id.startsWith(`${tab}:`);
    const outcome = await outcomeOf(async () => {
      if (method === 'open') return store.open(args[0] as OpenOptions);
      if (method === 'close') return isOwn ? leave() : undefined;
      return store.call(method, args);
    });
    if (isOwn || !leaving) post({ type: 'reply', to: [id], outcome });
  }

  channel.onmessage = ({ data: message }: MessageEvent<Message>) => {
    if (message.type === 'hello') return postState();
    if (message.version !== version || leaving) return;
    if (message.type === 'call') void answer(message);
    if (message.type === 'stop') for (const queue of queues) queue.stop(message.id);
  };
  for (const job of jobs) queueFor(job.method).resume(job);
  postState();
}

self.onmessage = ({ data }: MessageEvent<Start>) => serve(data);
