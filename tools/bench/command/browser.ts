// Runs the benchmark's page in headless Chromium, and each of its trials in a browser of its own.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext, Page } from 'playwright-core';
import type { Results } from '../page/results';
import type { TrialRequest } from '../page/trials/trial';
import { PerdixError } from '../../../workers/base';
import { launchChromium } from '../../../cli/browser/chromium';

const MEMORY_READ_MS = 100;

async function processesOf(browser: BrowserContext) {
  const session = await browser.browser()?.newBrowserCDPSession();
  return (await session?.send('SystemInfo.getProcessInfo'))?.processInfo;
}

/** Of all the browser's processes, since they started. */
const cpuSeconds = async (browser: BrowserContext) =>
  (await processesOf(browser))?.reduce((total, { cpuTime }) => total + cpuTime, 0);

/** The kernel's high-water mark of a process's resident memory, in bytes. It is 0 once the process has ended. */
function highWaterMark(id: number): number {
  try {
    return 1024 * Number(/^VmHWM:\s*(\d+) kB/m.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1] ?? 0);
  } catch {
    return 0;
  }
}

/**
 * Resolves with a function that gives the most resident memory that any renderer has had, in bytes. Chromium resets
 * the kernel's mark now and then, so the mark is read often and the largest is kept. Only Linux has one.
 */
async function watchPeakMemory(browser: BrowserContext) {
  const processes = process.platform === 'linux' ? await processesOf(browser) : undefined;
  const renderers = processes?.filter(({ type }) => type === 'renderer');
  let peak = 0;
  const read = () => renderers && (peak = Math.max(peak, ...renderers.map(({ id }) => highWaterMark(id))));
  const timer = setInterval(read, MEMORY_READ_MS).unref();
  browser.once('close', () => clearInterval(timer));
  return read;
}

async function inNewBrowser<T>(url: string, scratch: string, work: (page: Page) => Promise<T>): Promise<T> {
  const profile = mkdtempSync(join(scratch, 'profile-'));
  const browser = await launchChromium(profile);
  try {
    const page = browser.pages()[0] ?? (await browser.newPage());
    await page.exposeFunction('perdixStep', (step: string) => console.error(step));
    await page.exposeFunction('perdixCpuSeconds', () => cpuSeconds(browser));
    await page.exposeFunction('perdixApart', (request: TrialRequest) =>
      inNewBrowser(url, scratch, (apart) => apart.evaluate((asked) => globalThis.perdixTrial(asked), request)),
    );
    await page.goto(url, { timeout: 0 });
    // The page's renderer exists only now.
    await page.exposeFunction('perdixPeakMemory', await watchPeakMemory(browser));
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
