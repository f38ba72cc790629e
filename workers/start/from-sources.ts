// The snapshots that are offered beside a chain: Mithril's ancillary archives, and a mirror's own file.
import { PerdixError } from '../base/errors';
import type { Engine } from '../engine/engine';
import { NETWORK_NAMES } from '../network/config';
import { Download } from '../sources/download';
import { MithrilSource } from '../sources/mithril/source';
import { Absent, type Ancillary, type MirrorSnapshot, type NamedSource, type Source } from '../sources/source';
import { firstThatWorks, isOfSnapshot } from './fallback';
import { sizeOf } from './offers';
import type { Places } from './places';
import { checkSize, readSnapshot, type ReadOptions } from './read';
import type { SnapshotFile } from './snapshot-file';

export interface SourceOptions extends ReadOptions {
  sources: NamedSource[];
  places: Places;
}

const isOfServer = (error: unknown) => error instanceof PerdixError && error.kind === 'source';

/** `choice` is what follows `mithril:`. */
export async function fromMithril(engine: Engine, choice: string, options: SourceOptions) {
  const { sources, places, signal } = options;
  const ours = (await engine.call('describeNetwork', options.network)).name;
  function checkNetwork(theirs: string | undefined) {
    if (theirs === undefined || theirs === ours) return;
    const title = ours === 'private' ? 'a private network' : ours;
    throw new PerdixError(
      'input',
      `This snapshot is of another network: it is ${theirs}'s, and the store is on ${title}.`,
    );
  }

  let wasOffered = false;
  async function readArchive({ aggregator, network, unpackedSize, urls, fetch }: Ancillary) {
    wasOffered = true;
    const name = `mithril:${network ?? aggregator.href}`;
    checkNetwork(network);
    checkSize(name, unpackedSize);
    const readFrom = (url: URL) => {
      const file = new Download(url, "Mithril's ancillary archive", { fetch });
      return readSnapshot(engine, { name, kind: 'mithril', format: 'ancillary', files: [['ledger', file]] }, options);
    };
    await firstThatWorks(urls, readFrom, isOfServer);
  }
  // Archives expire, and the newest may not be uploaded yet.
  const readNewest = (source: Source) =>
    firstThatWorks(source.ancillaries?.(signal) ?? [], readArchive, (error) => error instanceof Absent);

  const named = NETWORK_NAMES.find((name) => name === choice.toLowerCase());
  checkNetwork(named);
  // The pinned key decides whichever way the archive comes, so a user who has chosen a gateway reaches no other host.
  const readThrough = ({ source }: NamedSource) =>
    readNewest(source).catch((error: unknown) => {
      // A mirror that is down may never have had an archive, and must not stand in the way of the aggregator.
      if (wasOffered || source instanceof MithrilSource || !isOfServer(error)) throw error;
      return false;
    });
  if (named && (await firstThatWorks(sources, readThrough, isOfServer))) return;
  if (await readNewest(new MithrilSource(places.aggregatorUrl(named ?? choice), engine, places.fetchFor))) return;
  throw new PerdixError('source', 'Mithril lists no ancillary archive, so it has no snapshot. Start from genesis.');
}

function joinedParts(snapshot: MirrorSnapshot): SnapshotFile {
  return {
    size: sizeOf(snapshot),
    async *read(signal) {
      for (const part of snapshot.parts) yield part.load(signal);
    },
  };
}

export async function fromMirror(engine: Engine, options: SourceOptions) {
  const { sources, digest, signal } = options;
  if (digest === undefined) {
    const advice = 'Give the digest (--digest), from your own store or from someone you trust, and not from the mirror';
    throw new PerdixError('input', `A mirror's snapshot counts only with its digest. ${advice}.`);
  }
  async function readFrom({ name, source }: NamedSource) {
    const snapshot = await source.snapshot?.(signal);
    if (!snapshot) return false;
    if (snapshot.digest !== digest) {
      const offered = `${name} offers one of slot ${snapshot.slot}, whose digest is not the one given`;
      throw new PerdixError('input', `This is not the snapshot that was expected: ${offered}.`);
    }
    const file = joinedParts(snapshot);
    await readSnapshot(engine, { name, kind: 'mirror', format: 'perdix', files: [['ledger', file]] }, options);
    return true;
  }
  if (await firstThatWorks(sources, readFrom, isOfSnapshot)) return;
  throw new PerdixError('input', 'None of the sources offers a snapshot. Give a file or a URL, or start from genesis.');
}
