// Where Chromium is. In plain JavaScript, because the set-up scripts ask too.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];
const MAC_APPS = ['Chromium', 'Google Chrome'].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);

/** @returns {string | undefined} what PERDIX_BROWSER names, by path or on PATH, or else the first that is installed */
export function findBrowser() {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  /** @param {string} program */
  const onPath = (program) => folders.map((folder) => join(folder, program));
  const chosen = process.env.PERDIX_BROWSER;
  const candidates = chosen ? [...onPath(chosen), chosen] : [...PROGRAMS.flatMap(onPath), ...MAC_APPS];
  return candidates.find((path) => existsSync(path));
}

export const noBrowserMessage = () =>
  process.env.PERDIX_BROWSER
    ? `PERDIX_BROWSER names ${process.env.PERDIX_BROWSER}, which does not exist.`
    : 'Chromium was not found. Install it (on Debian, "apt-get install chromium"), or set PERDIX_BROWSER to its path.';
