// Holds what is on screen to axe's rules and to a phone's width. PERDIX_SCREENSHOTS names a folder for pictures of it.
import { join } from 'node:path';
import axe from 'axe-core';
import { expect } from 'vitest';

const DESKTOP = { width: 1200, height: 860 };
const PHONE = { width: 375, height: 740 };
const folder = process.env.PERDIX_SCREENSHOTS;

/** Each theme and each width is checked once. The third look only adds a picture. */
const LOOKS = [
  { look: 'phone', viewport: PHONE, colorScheme: 'dark', checked: true },
  ...(folder ? [{ look: 'dark', viewport: DESKTOP, colorScheme: 'dark' }] : []),
  { look: 'light', viewport: DESKTOP, colorScheme: 'light', checked: true },
];

/** Runs in the page. */
async function faults() {
  const { violations } = await globalThis.axe.run({ resultTypes: ['violations'], preload: false });
  const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  const boxes = [document.documentElement, ...document.querySelectorAll('dialog[open]')];
  return [
    ...grave.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`)),
    ...boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `${box.localName} scrolls sideways`),
  ];
}

/** Every fault, after the name of the look that has it. */
export async function faultsOn(page, name) {
  await expect.poll(() => page.getByRole('status').getByText(/…$/).count(), { timeout: 60_000, interval: 20 }).toBe(0);
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  const found = [];
  for (const { look, viewport, colorScheme, checked } of LOOKS) {
    await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
    if (checked) found.push(...(await page.evaluate(faults)).map((fault) => `${look}: ${fault}`));
    if (!folder || !name) continue;
    const fullPage = (await page.getByRole('dialog').count()) === 0;
    if (fullPage) await page.evaluate(() => scrollTo(0, 0));
    await page.screenshot({ path: join(folder, `${name}-${look}.png`), fullPage });
  }
  return found;
}
