// Brings the snapshot that --start-from names within a page's reach. A file or a folder is picked for it, and Mithril is
// served through a gateway on loopback.
import { stat } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { PerdixError } from '../../workers/base';
import { isOnWeb, systemCause } from '../../workers/platform/node';
import { GATEWAY_AGGREGATOR_PATH, mithrilChoice } from '../../workers/sources';
import type { StartFrom, SyncOptions } from '../../workers/sync';
import { startServer } from '../serve/server';
import { contentOf } from './sources';

async function pick(page: Page, path: string) {
  const found = await stat(path).catch((error: unknown) => {
    throw new PerdixError('input', `Could not read the snapshot ${path}: ${systemCause(error)}.`);
  });
  await page.setInputFiles(found.isDirectory() ? '#folder' : '#file', path).catch((error: unknown) => {
    throw PerdixError.from(error, 'input', `The browser could not open ${path}`);
  });
}

export async function withSnapshotInReach<Result>(
  page: Page,
  { startFrom, network }: SyncOptions,
  use: (startFrom: StartFrom | undefined) => Promise<Result>,
): Promise<Result> {
  const from = startFrom?.from;
  if (typeof from !== 'string' || from === 'mirror' || isOnWeb(from)) return use(startFrom);
  if (mithrilChoice(from) === undefined) {
    await pick(page, from);
    return use({ ...startFrom, from: '' });
  }
  const server = await startServer({ ...(await contentOf(from, network)), port: 0 });
  return use({ ...startFrom, from: `mithril:${server.url}${GATEWAY_AGGREGATOR_PATH}` }).finally(server.close);
}
