// The part of a mirror that a gateway makes itself: the network's files, and a manifest that names them.
import type { Network } from '../../workers/client-api';
import {
  MANIFEST_FORMAT,
  MANIFEST_PATH,
  MANIFEST_VERSION,
  networkPath,
  type FileEntry,
  type Manifest,
} from '../../workers/mirror/manifest';
import { forEachEra } from '../../workers/network';
import { withEngine } from '../../workers/node';
import { gatherFiles } from '../../workers/public-files';

/** By their paths. */
export function gatewayFiles(network: Network): Promise<Map<string, Uint8Array>> {
  return withEngine(async (engine) => {
    const files = new Map<string, Uint8Array>();
    async function add(text: string): Promise<FileEntry> {
      const bytes = Buffer.from(text);
      const entry = { ...(await engine.call('hash', {}, bytes)), size: bytes.length };
      files.set(networkPath(entry), bytes);
      return entry;
    }

    // Every client shares the outcome, so none of them can stop it.
    const { config, genesis, checkpoints } = await gatherFiles(engine, network, new AbortController().signal);
    const manifest: Manifest = {
      format: MANIFEST_FORMAT,
      version: MANIFEST_VERSION,
      config: await add(config),
      genesis: await forEachEra((era) => add(genesis[era])),
      checkpoints: checkpoints === undefined ? null : await add(checkpoints),
      live: false,
      submit: false,
      mithril: true,
      chunks: [],
    };
    return files.set(MANIFEST_PATH, Buffer.from(JSON.stringify(manifest)));
  }, 1);
}
