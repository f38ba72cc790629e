// Carries out a state machine's requests to sources.
import { PerdixError } from '../base/errors';
import type { ChainState } from './chain-state';
import type { Point, Status } from '../protocol/types';
import type { OnBytes, SourceChunk, SourceFile } from '../sources/source';
import type { World } from './driver';
import { fromBlockOn } from './locate';
import { windowLimit } from './machine/download-window';
import { samePoint } from './machine/listing';
import { checkSameNetwork, completeNetwork } from './network';
import { prefetch } from './prefetch';

const HEADER_PREFETCH = { loads: 4, bytes: 64 * 1024 * 1024 };

/** The downloads that have passed `checkChunk`, so that the engine need not hash them again. */
const checked = new WeakSet<Uint8Array>();
export const isChecked = (bytes: Uint8Array) => checked.has(bytes);

async function load(file: SourceFile, signal: AbortSignal, onBytes: OnBytes): Promise<Uint8Array> {
  let counted = false;
  const bytes = await file.load(signal, (count) => {
    counted = true;
    onBytes(count);
  });
  // A local file arrives all at once.
  if (!counted) onBytes(bytes.length);
  return bytes;
}

/** `startsAfter` is for a front: the snapshot's block. */
export function sourceRequests(engine: ChainState, network: Status['network'], startsAfter?: Point): World['sources'] {
  async function loadChecked(file: SourceFile, signal: AbortSignal, onBytes: OnBytes) {
    const bytes = await load(file, signal, onBytes);
    if (file.hash === undefined) return bytes;
    await engine.call('checkChunk', { name: file.name, hash: file.hash }, bytes);
    checked.add(bytes);
    return bytes;
  }

  /** Fails unless each of a stream's first `count` blocks matches its header and follows the one before it. */
  async function checkBodies(name: string, stream: Uint8Array, count: number) {
    const scan = async (bodies: boolean) =>
      (await engine.call('scanBlocks', { byronEpochSlots: network.byronEpochSlots, bodies, lastOnly: false }, stream))
        .blocks;
    const sound = await scan(true);
    const unlinked = sound.find(({ previous }, index) => index > 0 && previous !== sound[index - 1]?.hash);
    const bad = unlinked ?? (sound.length < count ? (await scan(false))[sound.length] : undefined);
    if (!bad) return;
    const problem = unlinked ? 'does not follow the block before it' : 'does not match its header';
    throw new PerdixError('source', `${name} has an invalid block at slot ${bad.slot}, which ${problem}.`);
  }

  /** Reads the blocks of a chunk, without judging them. With `bodies`, it fails unless they link and match their headers. */
  async function read({ name, hash, rawSize }: SourceChunk, bytes: Uint8Array, bodies = false) {
    const blocks =
      hash === undefined ? bytes : (await engine.exchange('unpackChunk', { name, limit: rawSize }, bytes)).bytes;
    const params = { byronEpochSlots: network.byronEpochSlots, level: 1, dropTrailing: true };
    const { result, bytes: packed } = await engine.exchange('pack', params, blocks);
    const { lastSlot, lastHash, trailingBytes, chunk } = result;
    if (bodies) await checkBodies(name, blocks, result.blocks);
    const last = lastSlot === null || lastHash === null ? null : { slot: lastSlot, hash: lastHash };
    return { last, isWhole: trailingBytes === 0, headers: packed.slice(chunk.size) };
  }

  /** Unpacking a chunk whole could use up a small memory setting, so a large one is checked by its hash alone. */
  const isTooLarge = ({ hash, rawSize }: SourceChunk) => hash !== undefined && 4 * rawSize > windowLimit(engine.memory);

  async function storePoints(after: Point | null | undefined): Promise<Point[]> {
    if (after === null) return [];
    const { points } = await engine.call('points', {});
    if (startsAfter && !samePoint(points.at(-1), startsAfter)) points.push(startsAfter);
    return after ? [after, ...points.filter(({ slot }) => slot < after.slot)] : points;
  }

  return {
    async list({ source, after }, signal, onBytes) {
      const chunks = await source.list(signal, onBytes, () => storePoints(after));
      const { from, more, pollMs, members, changed } = source;
      const announcesChanges = Boolean(changed);
      const listing = { chunks, from, more, pollMs, members: members && new Map(members), announcesChanges };
      return startsAfter && !members ? fromBlockOn(listing, startsAfter, network.byronEpochSlots) : listing;
    },

    awaitChange: async ({ source }, signal) => source.changed?.(signal),

    download({ chunk, checkHash, withoutWitnesses }, signal, onBytes) {
      const file =
        withoutWitnesses && chunk.loadWithoutWitnesses ? { ...chunk, load: chunk.loadWithoutWitnesses } : chunk;
      return (checkHash ? loadChecked : load)(file, signal, onBytes);
    },

    /** A source without headers files gives its blocks, of which only the headers are kept. */
    async headers({ chunks, room }, signal, onBytes) {
      async function headersOf({ chunk }: { chunk: SourceChunk }, stop: AbortSignal) {
        if (!chunk.headers) return (await read(chunk, await loadChecked(chunk, stop, onBytes))).headers;
        return chunk.headers.size > room ? undefined : loadChecked(chunk.headers, stop, onBytes);
      }
      const items = chunks.map((chunk) => ({ chunk, size: (chunk.headers ?? chunk).size }));
      const files = [];
      for await (const [, file] of prefetch(items, headersOf, HEADER_PREFETCH, signal)) {
        if (!file || file.length > room) break;
        files.push(file);
        room -= file.length;
      }
      return files;
    },

    async inspect({ chunk, bodies }, signal, onBytes) {
      const bytes = await loadChecked(chunk, signal, onBytes);
      if (isTooLarge(chunk)) return { last: chunk.last ?? null, isWhole: true };
      const { last, isWhole } = await read(chunk, bytes, bodies);
      if (!chunk.last || samePoint(last, chunk.last)) return { last, isWhole };
      throw new PerdixError(
        'source',
        `The manifest is wrong: ${chunk.name} does not end with the block that it names.`,
      );
    },

    /** The source's own genesis files will do: they cannot make a body fit a header that is not its own. */
    async checkChunk({ location, chunk }, signal, onBytes) {
      const packed = await loadChecked(chunk, signal, onBytes);
      if (!location.config || !location.genesis || isTooLarge(chunk)) return undefined;
      const files = await completeNetwork(engine, { config: await location.config(signal) }, location, signal);
      const { bytes } = await engine.exchange('unpackChunk', { name: chunk.name, limit: chunk.rawSize }, packed);
      return (await engine.call('checkBlocks', { ...files, source: chunk.name }, bytes)).refused[0];
    },

    checkNetwork: ({ location }, signal) => checkSameNetwork(engine, location, network, signal),
  };
}
