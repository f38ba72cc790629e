// Brings the snapshot that --start-from names within a page's reach. Files on disk are picked for it, as a user would
// pick them, and Mithril is served through a gateway on loopback.
import type { Page } from 'playwright-core';
import { PerdixError } from '../../workers/base';
import { NETWORK_NAMES } from '../../workers/network';
import { isOnWeb, NODE_PLACES } from '../../workers/platform/node';
import { GATEWAY_AGGREGATOR_PATH, mithrilChoice } from '../../workers/sources';
import { placeOf } from '../../workers/start';
import type { SyncOptions } from '../../workers/sync';
import { startServer } from '../serve/server';
import type { PageStartFrom } from './page/main';
import { contentOf } from './sources';

/** Resolves with the paths of the files, in the order in which they were picked. */
async function pick(page: Page, where: string): Promise<string[]> {
  const paths = (await NODE_PLACES.filesAt(where)).map(({ path }) => path);
  if (paths.length === 0) throw new PerdixError('input', `There is no snapshot in ${where}.`);
  await page.setInputFiles('input', paths).catch((error: unknown) => {
    throw PerdixError.from(error, 'input', `The browser could not open ${where}`);
  });
  return paths;
}

const mayBeGateway = (source: string) => isOnWeb(source) || mithrilChoice(source) !== undefined;

export async function withSnapshotInReach<Result>(
  page: Page,
  { startFrom, network, sources }: SyncOptions,
  use: (startFrom: PageStartFrom) => Promise<Result>,
): Promise<Result> {
  const from = startFrom?.from;
  if (typeof from !== 'string') throw new PerdixError('input', 'With --browser, a snapshot is given by its location.');
  const place = placeOf(from);
  if (place.kind === 'path') return use({ ...startFrom, from: await pick(page, place.text) });
  // A page asks its sources for a public network's snapshot, so a user who has chosen a gateway reaches no other host.
  const isNamed = place.kind === 'mithril' && NETWORK_NAMES.some((name) => name === place.text.toLowerCase());
  if (place.kind !== 'mithril' || (isNamed && sources.some(mayBeGateway))) return use({ ...startFrom, from });
  const server = await startServer({ ...(await contentOf(from, network)), port: 0 });
  return use({ ...startFrom, from: `mithril:${server.url}${GATEWAY_AGGREGATOR_PATH}` }).finally(server.close);
}
