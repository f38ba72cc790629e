// The rules by which tabs share jobs, in orders of events that a browser test cannot force.
import { setImmediate as settle } from 'node:timers/promises';
import { beforeEach, expect, test } from 'vitest';
import { JobQueue } from '../../workers/platform/browser/jobs.ts';

let queue, runs, posts;

beforeEach(() => {
  [runs, posts] = [[], []];
  const perform = (method, options) =>
    new Promise((finish) => {
      runs.push({ method, options, finish });
      if (options.signal.aborted) finish('stopped');
      options.signal.addEventListener('abort', () => finish('stopped'));
    });
  queue = new JobQueue({ perform, post: (message) => posts.push(message), changed() {} });
});

const replies = () =>
  posts.filter(({ type }) => type === 'reply').flatMap(({ to, outcome }) => to.map((id) => `${id} ${outcome.result}`));

async function finish(result) {
  runs.at(-1).finish(result);
  await settle();
}

test('a call that is repeated runs once, also after it was answered', async () => {
  queue.ask('a:1', 'sync', {});
  queue.ask('a:1', 'sync', {});
  await finish('done');
  expect(replies()).toEqual(['a:1 done']);
  queue.ask('a:1', 'sync', {});
  expect(replies()).toEqual(['a:1 done', 'a:1 done']);
  expect(runs).toHaveLength(1);
});

test('a call with other options hears the running job, and then has its own turn and result', async () => {
  queue.ask('a:1', 'sync', { toSlot: 5 });
  runs[0].options.onProgress('early');
  queue.ask('b:1', 'sync', {});
  runs[0].options.onProgress('late');
  expect(posts.filter(({ to }) => to.includes('b:1')).map(({ value }) => value)).toEqual(['early', 'late']);
  await finish('at 5');
  await finish('at the tip');
  expect(replies()).toEqual(['a:1 at 5', 'b:1 at the tip']);
});

test('of two syncs that follow, the newer runs, and one stop ends both', async () => {
  queue.ask('a:1', 'sync', { follow: true, sources: ['old'] });
  queue.ask('b:1', 'sync', { follow: true, sources: ['new'] });
  await settle();
  expect(runs.map(({ options }) => [...options.sources, options.signal.aborted])).toEqual([
    ['old', true],
    ['new', false],
  ]);
  expect(replies()).toEqual([]);
  queue.stop('a:1');
  await settle();
  expect(replies().sort()).toEqual(['a:1 stopped', 'b:1 stopped']);
});

test('a call does not join a job that is stopping, and a repeated stop does not reach it', async () => {
  queue.ask('a:1', 'sync', {});
  queue.stop('a:1');
  queue.ask('b:1', 'sync', {});
  queue.stop('a:1');
  await settle();
  await finish('done');
  expect(replies()).toEqual(['a:1 stopped', 'b:1 done']);
});

test("a leader that leaves answers its own calls, and keeps the others' for the next", async () => {
  queue.ask('a:1', 'sync', {});
  queue.ask('b:1', 'sync', {});
  queue.ask('b:2', 'raise', {});
  await queue.leave('a');
  expect(replies()).toEqual(['a:1 stopped']);
  expect(queue.unfinished.map(({ method }) => method)).toEqual(['sync', 'raise']);
  expect(runs).toHaveLength(1);
});

test('a following sync steps aside only once it has read its snapshot, and keeps its paused proof', async () => {
  queue.ask('a:1', 'sync', { follow: true });
  runs[0].options.onProgress({ snapshot: { bytes: 1, totalBytes: 2 } });
  queue.ask('b:1', 'mend', {});
  queue.noteProofPause(true);
  await settle();
  expect(runs).toHaveLength(1);
  runs[0].options.onProgress({});
  await settle();
  await finish('mended');
  expect(runs.map(({ method, options }) => [method, options.prove])).toEqual([
    ['sync', undefined],
    ['mend', undefined],
    ['sync', 'later'],
  ]);
});
