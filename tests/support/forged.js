// A private network's chain from `perdix devnet`, for tests that need blocks but no shared data.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { succeed } from './command.js';
import { scratch } from './scratch.js';

/** What `devnet` printed, with the `node` folder, and the `network` as the client API takes it. */
export async function forgeChain(...options) {
  const node = scratch();
  const forged = await succeed('devnet', '--out', node, ...options);
  const read = (name) => readFileSync(join(node, name), 'utf8');
  const eras = ['byron', 'shelley', 'alonzo', 'conway'];
  const genesis = Object.fromEntries(eras.map((era) => [era, read(`${era}-genesis.json`)]));
  return { ...forged, node, network: { config: read('config.json'), genesis } };
}
