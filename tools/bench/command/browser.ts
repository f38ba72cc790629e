// Runs the benchmark's page in headless Chromium, and each of its trials in a browser of its own.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext, Page } from 'playwright-core';
import type { Results } from '../page/results';
import type { TrialRequest } from '../page/trials/trial';
import { PerdixError } from '../../../workers/base';
import { launchChromium } from '../../../cli/browser/chromium';

async function processesOf(browser: BrowserContext) {
  const session = await browser.browser()?.newBrowserCDPSession();
  return (await session?.send('SystemInfo.getProcessInfo'))?.processInfo;
}

/** Of all the browser's processes, since they started. */
const cpuSeconds = async (browser: BrowserContext) =>
  (await processesOf(browser))?.reduce((total, { cpuTime }) => total + cpuTime, 0);

/** The kernel's high-water mark of the largest renderer's resident memory, in bytes. Only Linux keeps one. */
async function peakMemory(browser: BrowserContext): Promise<number | undefined> {
  const processes = process.platform === 'linux' ? await processesOf(browser) : undefined;
  if (!processes) return undefined;
  const peaks = processes
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => 1024 * Number(/^VmHWM:\s*(\d+) kB/m.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1]));
  return Math.max(...peaks);
}

async function inNewBrowser<T>(url: string, scratch: string, work: (page: Page) => Promise<T>): Promise<T> {
  const profile = mkdtempSync(join(scratch, 'profile-'));
  const browser = await launchChromium(profile);
  try {
    const page = browser.pages()[0] ?? (await browser.newPage());
    await page.exposeFunction('perdixStep', (step: string) => console.error(step));
    await page.exposeFunction('perdixPeakMemory', () => peakMemory(browser));
    await page.exposeFunction('perdixCpuSeconds', () => cpuSeconds(browser));
    await page.exposeFunction('perdixApart', (request: TrialRequest) =>
      inNewBrowser(url, scratch, (apart) => apart.evaluate((asked) => globalThis.perdixTrial(asked), request)),
    );
    await page.goto(url, { timeout: 0 });
    return await work(page);
  } finally {
    await browser.close();
    rmSync(profile, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function measureInChromium(url: string, scratch: string): Promise<Results> {
  return inNewBrowser(url, scratch, (page) => page.evaluate(() => globalThis.perdixBench())).catch((error: unknown) => {
    throw PerdixError.from(error, 'internal', 'The benchmark stopped');
  });
}
