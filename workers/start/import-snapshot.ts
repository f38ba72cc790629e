// Makes a new store from a snapshot, wherever the user says that it is.
import { PerdixError } from '../base/errors';
import type { Engine } from '../engine/engine';
import { mithrilChoice } from '../sources/mithril/open';
import { firstThatWorks, isOfSnapshot } from './fallback';
import { fromMirror, fromMithril } from './from-sources';
import { fromUrl } from './from-url';
import { snapshotsAmong, worthReading } from './local';
import { FROM_MIRROR } from './offers';
import { PAGE_PLACES } from './places';
import { readSnapshot, type ReadOptions } from './read';
import { blobFile, type Candidate, type LocalFile } from './snapshot-file';
import type { ImportOptions, StartFrom } from './start-api';
import { readAncillaryKey, readDigest } from './typed';

export type Place = { kind: 'mirror' } | { kind: 'mithril' | 'url' | 'path'; text: string };

/** What kind of place a `StartFrom.from` names. */
export function placeOf(from: string): Place {
  const text = from.trim();
  if (text.toLowerCase() === FROM_MIRROR) return { kind: 'mirror' };
  const choice = mithrilChoice(text);
  if (choice !== undefined) return { kind: 'mithril', text: choice.trim() };
  return { kind: /^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(text) ? 'url' : 'path', text };
}

/** A node may be writing its newest snapshot, so one that cannot be read gives way to the one before it. */
async function fromFiles(engine: Engine, files: LocalFile[], where: string, options: ReadOptions) {
  const read = async (candidate: Candidate) => readSnapshot(engine, worthReading(candidate), options);
  if (await firstThatWorks(snapshotsAmong(files), read, isOfSnapshot)) return;
  const wanted = "a file from Perdix, a node's folder with ledger/ in it, or one snapshot of that folder";
  throw new PerdixError('input', `There is no snapshot in ${where}. Give ${wanted}.`);
}

/** A mirror's own address is easily mistaken for that of its snapshot. */
function refuseSource(url: string, { sources }: ImportOptions): void {
  const bare = (text: string) => text.replace(/\/+$/, '');
  if (!sources.some(({ name }) => bare(name) === bare(url))) return;
  const advice = `To take the snapshot that it offers, give its digest with --start-from ${FROM_MIRROR}`;
  throw new PerdixError('input', `This URL is one of the sources, and not a snapshot. ${advice}.`);
}

/**
 * Takes the place of the engine's `create`. Once it resolves, the store exists and is provisional. If it fails there is
 * no store, and if `signal` stopped it, it fails with the signal's reason.
 */
export async function importSnapshot(engine: Engine, startFrom: StartFrom, given: ImportOptions): Promise<void> {
  const { from, digest, ancillaryKey } = startFrom;
  const options = {
    ...given,
    places: given.places ?? PAGE_PLACES,
    digest: digest === undefined ? undefined : readDigest(digest),
    ancillaryKey: ancillaryKey === undefined ? undefined : readAncillaryKey(ancillaryKey),
  };
  try {
    if (typeof from !== 'string')
      return await fromFiles(engine, [from].flat().map(blobFile), 'what was picked', options);
    const place = placeOf(from);
    if (place.kind === 'mirror') return await fromMirror(engine, options);
    if (place.kind === 'mithril') return await fromMithril(engine, place.text, options);
    if (place.kind === 'path')
      return await fromFiles(engine, await options.places.filesAt(place.text), place.text, options);
    refuseSource(place.text, options);
    await fromUrl(place.text, (candidate) => readSnapshot(engine, candidate, options), options.signal);
  } catch (error) {
    options.signal.throwIfAborted();
    throw error;
  }
}
