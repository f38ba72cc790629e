// Makes sure that there is a Chromium for the tests and the benchmark.
import { findBrowser, noBrowserMessage } from '../browser/find-browser.mjs';
import { SetupError, run, which } from './shell.mjs';

export function installBrowser() {
  if (findBrowser()) return;
  if (!process.env.PERDIX_BROWSER && process.getuid?.() === 0 && which('apt-get')) {
    console.error('Installing Chromium with apt-get');
    const quietly = { env: { DEBIAN_FRONTEND: 'noninteractive' }, quiet: true };
    run('apt-get', ['update'], quietly);
    run('apt-get', ['install', '--yes', '--no-install-recommends', 'chromium', 'fonts-liberation'], quietly);
  }
  if (!findBrowser()) throw new SetupError(noBrowserMessage());
}
