// The bound on the memory that downloads take, with the state machine driven by hand.
import { expect, test } from 'vitest';
import { downloadLimit, proofOf } from '../../workers/sync/chain-state.ts';
import { windowLimit } from '../../workers/sync/machine/download-window.ts';
import { Refetching } from '../../workers/sync/machine/refetching.ts';

const MIB = 1024 * 1024;

/** A transfer of a hundred chunks that are listed with this size. `downloads` are those in flight. */
function transferring(size, memory) {
  const chunks = Array.from({ length: 100 }, (_, index) => ({ name: String(index), size }));
  const options = { windowLimit: windowLimit(memory), onLoaded() {} };
  const machine = new Refetching([{ name: 'source', source: {} }], { after: null, toSlot: 1e6 }, options);
  const downloads = new Set();
  let now = 0;
  function advance(ms = 0) {
    const { start, cancel } = machine.advance((now += ms));
    for (const request of start) if (request.kind === 'download') downloads.add(request);
    for (const request of cancel) downloads.delete(request);
    return start;
  }
  const tell = (request, event) => machine.tell({ request, ...event }, now);
  tell(advance()[0], { result: { chunks, pollMs: Infinity } });
  tell(advance()[0], { result: chunks });
  advance();
  return { downloads, advance, tell };
}

test.each([
  [30 * MIB, 4096, 2, 17],
  [MIB, 4096, 4, 20],
  [30 * MIB, 1024, 2, 4],
  [30 * MIB, 256, 2, 2],
  [200 * MIB, 256, 1, 1],
])(
  'chunks of %i bytes with %i MiB of memory: %i in flight, and %i once the engine waits',
  (size, memory, first, most) => {
    const { downloads, advance } = transferring(size, memory);
    expect(downloads.size).toBe(first);
    advance(2000);
    expect(downloads.size).toBe(most);
  },
);

test('downloads that are far larger than their listing says are put off, the latest first', () => {
  const { downloads, advance, tell } = transferring(MIB, 4096);
  advance(2000);
  for (const request of downloads) tell(request, { received: 100 * MIB });
  advance(250);
  expect([...downloads].map(({ params }) => params.chunk.name)).toEqual(['0', '1', '2', '3', '4', '5']);
});

test.each([
  [4096, 512, 128],
  [1024, 128, 64],
])('with %i MiB of memory, a store may download %i MiB ahead, and a proof %i', (memory, store, proof) => {
  expect([downloadLimit({ memory }), downloadLimit(proofOf({ memory }))]).toEqual([store * MIB, proof * MIB]);
});
