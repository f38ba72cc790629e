// The sources that Node can read: those on the web, relays, a mirror folder, and a cardano-node's own folder.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PerdixError } from '../../base/errors';
import type { Engine } from '../../engine/engine';
import { MANIFEST_PATH } from '../../sources/mirror/manifest';
import { nodeFetchFor } from './fetch';
import { mithrilChoice, openRemoteSource } from '../../sources/mithril/open';
import { MithrilSource } from '../../sources/mithril/source';
import { MirrorSource } from '../../sources/mirror/source';
import { webFilesAt } from '../../sources/http';
import type { ReadFile, Source, SourceContext } from '../../sources/source';
import { submitChoice } from '../../sources/submit-api';
import { chosenAggregator } from './aggregators';
import { readWhole } from './files';
import { NodeSource } from './node-chain/source';
import { isNodeFolder } from './node-folder';
import { openRelaySource, relayChoice } from './relay/source';

/** Whether a page reads it as Node does: a URL, or an endpoint for sending. */
export const isOnWeb = (location: string) =>
  /^[a-z][a-z\d+.-]+:\/\//i.test(location) || submitChoice(location) !== undefined;

export function folderKind(folder: string): 'mirror' | 'node' {
  if (existsSync(join(folder, MANIFEST_PATH))) return 'mirror';
  if (isNodeFolder(folder)) return 'node';
  const problem = existsSync(folder)
    ? `is neither a mirror (it has no ${MANIFEST_PATH}) nor a node's folder (it has no immutable/ or db/immutable/)`
    : 'does not exist';
  throw new PerdixError('input', `The folder ${folder} ${problem}.`);
}

const filesIn =
  (folder: string): ReadFile =>
  (path, size) =>
    readWhole(join(folder, path), size, 'source');

/** Undefined for a source that is no mirror or gateway. */
export const filesAt = (location: string) =>
  webFilesAt(location) ?? (existsSync(join(location, MANIFEST_PATH)) ? filesIn(location) : undefined);

export async function openSource(location: string, engine: Engine, context: SourceContext): Promise<Source> {
  const relays = relayChoice(location);
  if (relays !== undefined) return openRelaySource(relays, engine, context);
  const choice = mithrilChoice(location);
  if (choice !== undefined) return new MithrilSource(chosenAggregator(choice), engine, nodeFetchFor);
  if (isOnWeb(location)) return openRemoteSource(location, engine, nodeFetchFor);
  if (folderKind(location) === 'node') return new NodeSource(location, engine, context);
  return new MirrorSource(filesIn(location), engine);
}
