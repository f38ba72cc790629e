// Holds what is on screen to axe's rules and to a phone's width. PERDIX_SCREENSHOTS names a folder for pictures of it.
import { join } from 'node:path';
import { expect } from 'vitest';
import { SLOW } from '../support/slow.js';

const DESKTOP = { width: 1200, height: 860 };
const PHONE = { width: 375, height: 740 };
const folder = process.env.PERDIX_SCREENSHOTS;

/** The slow run checks each theme and each width once. The third look only adds a picture. */
const LOOKS = [
  { look: 'phone', viewport: PHONE, colorScheme: 'dark', checked: true },
  ...(folder ? [{ look: 'dark', viewport: DESKTOP, colorScheme: 'dark' }] : []),
  { look: 'light', viewport: DESKTOP, colorScheme: 'light', checked: SLOW },
];

/** Runs in the page. */
function scrollingSideways() {
  const boxes = [document.documentElement, ...document.querySelectorAll('dialog[open]')];
  return boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `${box.localName} scrolls sideways`);
}

/** Every fault, after the name of the look that has it. */
export async function faultsOn(visitor, name) {
  const { page } = visitor;
  await expect.poll(() => page.getByRole('status').getByText(/…$/).count(), { timeout: 60_000, interval: 20 }).toBe(0);
  const found = [];
  for (const { look, viewport, colorScheme, checked } of LOOKS) {
    await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
    const faults = checked ? [...(await visitor.violations()), ...(await page.evaluate(scrollingSideways))] : [];
    found.push(...faults.map((fault) => `${look}: ${fault}`));
    if (!folder || !name) continue;
    const fullPage = (await page.getByRole('dialog').count()) === 0;
    if (fullPage) await page.evaluate(() => scrollTo(0, 0));
    await page.screenshot({ path: join(folder, `${name}-${look}.png`), fullPage });
  }
  return found;
}
