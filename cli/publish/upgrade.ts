// What `publish` has to do again in an earlier mirror. Hints need every block from the origin on, so it goes on from the
// last chunk that the hints have followed, and makes split chunks of the plain ones after that.
import type { ChunkFile } from '../../workers/platform/node';
import type { ChunkEntry, Manifest } from '../../workers/sources';
import { joinLarge, spanAt, type Span } from './spans';

/** How many of a manifest's chunks the hints have followed, and where they left off. */
export function hintsFollowed({ chunks, hintState }: Pick<Manifest, 'chunks' | 'hintState'>) {
  const count = chunks.findLastIndex(({ hash }) => hash === hintState?.after) + 1;
  return { count, state: count > 0 && hintState ? hintState.state : '' };
}

/** A span that has a `chunk` already is only followed. */
export type Work = Span & { chunk?: ChunkEntry };

/** Each span ends where one of the chunks does, so the manifest is a whole chain after every step of an upgrade. */
export function spansToUpgrade(chunks: ChunkEntry[], files: ChunkFile[]): Work[] {
  const work: Work[] = [];
  const plain: Span[] = [];
  for (const chunk of chunks) {
    const span = spanAt(files, chunk.offset, chunk.rawSize);
    if (chunk.witnesses) work.push(...joinLarge(plain.splice(0)), { ...span, chunk });
    else plain.push(span);
  }
  return [...work, ...joinLarge(plain)];
}
