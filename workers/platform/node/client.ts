// The client API under Node. The engine is loaded on the caller's thread, which serves its files, and the store is a
// real folder.
import { availableParallelism } from 'node:os';
import { createClient } from '../../client/client';
import type { Client, OpenOptions } from '../../client/client-api';
import type { AssetUrls } from '../../engine/assets';
import type { Folder } from '../../engine/disk';
import { Engine } from '../../engine/engine';
import { checkInputs, read } from '../../base/check-inputs';
import { CLIENT_INPUTS, OPEN_OPTIONS } from '../../client/inputs';
import { lockFolder } from './lock';
import { NODE_PLACES } from './snapshot-places';
import { openSource } from './sources';
import { openStoreFolder } from './store';
import { openReadOnlyFolder } from './read-only-store';

/** `release` is called when the client closes, or if it cannot open. */
async function clientOn(folder: Folder, options: OpenOptions, release: () => unknown): Promise<Client> {
  const { threads = availableParallelism(), memory } = options;
  try {
    const engine = await Engine.start(folder, threads, memory);
    const client = await createClient(
      engine,
      (location, context) => openSource(location, engine, context),
      NODE_PLACES,
    );
    return checkInputs(CLIENT_INPUTS, { ...client, close: () => client.close().finally(release) });
  } catch (error) {
    await release();
    throw error;
  }
}

export async function openClient(given: OpenOptions): Promise<Client> {
  const options = read('options', OPEN_OPTIONS, given);
  const folder = openStoreFolder(options.store);
  return clientOn(folder, options, await lockFolder(options.store, 'store'));
}

/** A client for queries alone. It answers from the store as it is now, whatever another process commits later. */
export async function openReader(options: OpenOptions): Promise<Client> {
  const folder = await openReadOnlyFolder(options.store);
  return clientOn(folder, options, folder.release);
}

const refuseFiles = () => Promise.reject(new Error('this engine has no store'));
const NO_FOLDER: Folder = { readOnly: true, open: refuseFiles, remove: refuseFiles, list: refuseFiles };

/** Lends out an engine for the methods that need no store. */
export async function withEngine<T>(
  use: (engine: Engine) => Promise<T>,
  threads = availableParallelism(),
  module?: AssetUrls,
  folder = NO_FOLDER,
): Promise<T> {
  const engine = await Engine.start(folder, threads, undefined, module);
  try {
    return await use(engine);
  } finally {
    engine.close();
  }
}
