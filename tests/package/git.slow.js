// npm clones the last commit, installs all that it needs and builds it. That takes minutes, so this runs only in
// `npm test -- slow`.
import { pathToFileURL } from 'node:url';
import { checkout, testInstalled } from './installed.js';

testInstalled(async () => `git+${pathToFileURL(checkout)}`, 3_600_000);
