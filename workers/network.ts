// A cardano-node config.json, as far as the workers read it: which files it names, and whether it pins them.
import { PerdixError } from './client-api';
import type { GenesisFiles, NetworkName } from './types';

export type GenesisEra = keyof GenesisFiles;

export const NETWORK_NAMES: NetworkName[] = ['mainnet', 'preprod', 'preview'];
export const GENESIS_ERAS: GenesisEra[] = ['byron', 'shelley', 'alonzo', 'conway'];

/** For a configuration too. Mainnet's Byron genesis is 1 MB; test networks with many funded addresses have far more. */
export const MAX_GENESIS_BYTES = 128 * 1024 * 1024;

export const eraTitle = (era: GenesisEra) => era.charAt(0).toUpperCase() + era.slice(1);

/** A configuration with the files that it names. */
export interface NetworkFiles {
  config: string;
  genesis: GenesisFiles;
  checkpoints?: string;
}

/** What a configuration says of one file. `pinned`: it gives the file's hash. */
export interface FileSetting {
  file?: string;
  hash?: string;
  pinned: boolean;
}

function fileSetting(config: string, fileKey: string, hashKey: string): FileSetting {
  let settings: Record<string, unknown>;
  try {
    settings = Object(JSON.parse(config));
  } catch (error) {
    throw PerdixError.from(error, 'input', 'The configuration is not JSON');
  }
  const text = (value: unknown) => (typeof value === 'string' ? value : undefined);
  const hash = text(settings[hashKey])?.toLowerCase();
  return { file: text(settings[fileKey]), hash, pinned: hash !== undefined };
}

export const genesisEntry = (config: string, era: GenesisEra) =>
  fileSetting(config, `${eraTitle(era)}GenesisFile`, `${eraTitle(era)}GenesisHash`);

export const checkpointsEntry = (config: string) => fileSetting(config, 'CheckpointsFile', 'CheckpointsFileHash');

/** One value for each genesis file, made at the same time. */
export async function forEachEra<T>(make: (era: GenesisEra) => Promise<T>): Promise<Record<GenesisEra, T>> {
  const entries = await Promise.all(GENESIS_ERAS.map(async (era) => [era, await make(era)]));
  return Object.fromEntries(entries);
}

/** Keeps a byte order mark, so that the text hashes as the file does. Throws if the bytes are not UTF-8. */
export const exactText = (bytes: Uint8Array) =>
  new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
