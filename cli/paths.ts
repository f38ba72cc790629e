// What `npm run build` puts beside the command's bundle, dist/cli/perdix.js.
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const dist = join(dirname(fileURLToPath(import.meta.url)), '..');

export const APP_FOLDER = join(dist, 'app');
export const COMMAND_PAGE_FOLDER = join(dist, 'command-page');
