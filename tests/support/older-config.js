// Node folders with the configurations that networks had before Conway was released.
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './data.js';
import { scratch } from './scratch.js';

/** A folder with the same blocks and files, but whose configuration has no key that starts with one of `dropped`. */
function without(node, dropped, conwayGenesis) {
  const folder = join(scratch(), 'node');
  mkdirSync(folder);
  const config = readJson(join(node, 'config.json'));
  const kept = Object.entries(config).filter(([key]) => !dropped.some((start) => key.startsWith(start)));
  writeFileSync(join(folder, 'config.json'), JSON.stringify(Object.fromEntries(kept)));
  if (conwayGenesis) writeFileSync(join(folder, config.ConwayGenesisFile), JSON.stringify(conwayGenesis));
  for (const name of readdirSync(node)) {
    if (name !== 'config.json' && name !== config.ConwayGenesisFile) symlinkSync(join(node, name), join(folder, name));
  }
  return folder;
}

export const withoutConway = (node) => without(node, ['ConwayGenesis', 'TestConway']);

/** The default is the whole Conway genesis of cardano-node 8.0. */
export const withConwayGenesis = (node, genesis = { genDelegs: {} }) => without(node, ['ConwayGenesisHash'], genesis);
