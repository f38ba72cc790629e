// The client API under Node. The engine is loaded on the caller's thread, which serves its files, and the store is a
// real folder.
import { availableParallelism } from 'node:os';
import { createClient } from './client';
import type { Client, OpenOptions } from './client-api';
import type { Folder } from './engine/disk';
import { Engine } from './engine/engine';
import { checkInputs, read } from './inputs/check';
import { CLIENT_INPUTS, OPEN_OPTIONS } from './inputs/client';
import { lockFolder } from './node/lock';
import { openSource } from './node/sources';
import { openStoreFolder } from './node/store';

export async function openClient(options: OpenOptions): Promise<Client> {
  const { store, threads = availableParallelism(), memory } = read('options', OPEN_OPTIONS, options);
  const unlock = await lockFolder(store, 'store');
  try {
    const engine = await Engine.start(openStoreFolder(store), threads, memory);
    const client = await createClient(engine, (location) => openSource(location, engine), { memory });
    return checkInputs(CLIENT_INPUTS, { ...client, close: () => client.close().finally(unlock) });
  } catch (error) {
    await unlock();
    throw error;
  }
}

const refuseFiles = () => Promise.reject(new Error('this engine has no store'));
const NO_FOLDER: Folder = { open: refuseFiles, remove: refuseFiles, list: refuseFiles };

/** Lends out an engine for the methods that need no store. */
export async function withEngine<T>(use: (engine: Engine) => Promise<T>, threads = availableParallelism()): Promise<T> {
  const engine = await Engine.start(NO_FOLDER, threads);
  try {
    return await use(engine);
  } finally {
    engine.close();
  }
}
