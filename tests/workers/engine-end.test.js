// An ended thread may hold a lock for good, so the host must run none of the engine's code after it has ended them.
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { assets } from '../../workers/engine/assets.ts';

test('a reply that is queued when the threads are ended is not served', async () => {
  const { default: createModule } = await import(assets.engineScript);
  const answered = [];
  const module = await createModule({ workers: 2, noExitRuntime: true, onReply: (id) => answered.push(id) });
  expect(module._perdix_start(1, 2)).toBeTruthy();
  // This method runs on the caller's thread, so its reply is in the queue when the call returns.
  const json = Buffer.from('{"method":"progress","params":{}}');
  function call(id) {
    const request = module._perdix_new_request(json.length, 0);
    new Uint8Array(module.wasmMemory.buffer).set(json, module._perdix_request_json(request));
    module._perdix_call(request, id);
  }

  call(1);
  await vi.waitFor(() => expect(answered).toEqual([1]), { timeout: 120_000 });
  call(2);
  module.endThreads();
  await pause(200);
  expect(answered).toEqual([1]);
});
