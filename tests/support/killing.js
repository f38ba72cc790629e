// Kills a browser that a test has started, as a crash or a power cut would.
import { expect } from 'vitest';

/** The browser's own list of its processes. Renderers come first, since they are the ones that write. */
async function processesOf(browser) {
  const session = await browser.browser().newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  expect(processInfo.map(({ type }) => type)).toEqual(expect.arrayContaining(['browser', 'renderer']));
  return processInfo.sort((a, b) => (b.type === 'renderer') - (a.type === 'renderer')).map(({ id }) => id);
}

function kill(id) {
  try {
    process.kill(id, 'SIGKILL');
  } catch (error) {
    // A helper process can end on its own.
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Resolves with a function that kills it at once, and resolves when it is gone. */
export async function killerOf(browser) {
  const processes = await processesOf(browser);
  return async () => {
    const died = browser.waitForEvent('close');
    processes.forEach(kill);
    await died;
  };
}
