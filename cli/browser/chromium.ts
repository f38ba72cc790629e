// Starts headless Chromium on a persistent profile. A private one would give OPFS a small quota, and forget it.
import type { BrowserContext } from 'playwright-core';
import { PerdixError } from '../../workers/client-api';
import { findBrowser, noBrowserMessage } from './find-browser.mjs';

/** This list replaces Playwright's own, so it repeats those of its features that go to the network. */
const DISABLED_FEATURES = [
  ...[
    'AimEnabled',
    'HttpsUpgrades',
    'MediaRouter',
    'NetworkTimeServiceQuerying',
    'OptimizationHints',
    'PreconnectToSearch',
  ],
  // A toolbar that nobody sees, whose pages take about two seconds of CPU to load just as a sync starts.
  ...['InitialWebUI', 'PreloadTopChromeWebUI', 'WebUIOmniboxAimPopup', 'WebUIOmniboxPopup', 'WebUIReloadButton'],
];

/** The browser makes no request of its own. */
export const QUIET_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
];

export function browserPath(): string {
  const path = findBrowser();
  if (!path) throw new PerdixError('unsupported', noBrowserMessage());
  return path;
}

export async function launchChromium(profile: string, flags: string[] = []): Promise<BrowserContext> {
  const executablePath = browserPath();
  // It takes a while to load, and most commands do without it.
  const { chromium } = await import('playwright-core');
  try {
    // The caller decides what a signal means: a sync commits before it stops.
    const signals = { handleSIGINT: false, handleSIGTERM: false };
    return await chromium.launchPersistentContext(profile, {
      executablePath,
      args: [...QUIET_FLAGS, ...flags],
      ...signals,
    });
  } catch (error) {
    const [cause] = (error instanceof Error ? error.message : String(error)).split('\n');
    throw new PerdixError('unsupported', `Could not start ${executablePath}: ${cause}`);
  }
}
