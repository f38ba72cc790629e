// Changes the files of a browser's only store behind the page's back.
import { expect } from 'vitest';
import { SOON } from './visitor.js';

async function inPage({ prefix, files }) {
  const [bucket] = await navigator.storageBuckets.keys();
  const [folder] = await Array.fromAsync((await (await navigator.storageBuckets.open(bucket)).getDirectory()).values());
  for (const name of await Array.fromAsync(folder.keys())) if (name.startsWith(prefix)) await folder.removeEntry(name);
  for (const [name, base64] of files) {
    const file = await (await folder.getFileHandle(name, { create: true })).createWritable();
    await file.write(Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)));
    await file.close();
  }
  return 'done';
}

/** Leaves the app, deletes the files whose names start with `prefix`, and writes `files`, each as `[name, base64]`. */
export async function replaceStoreFiles(page, app, prefix, files = []) {
  await page.goto(`${app.url}icon.svg`);
  // The engine's worker holds its files for a moment after its tab has left.
  await expect.poll(() => page.evaluate(inPage, { prefix, files }).catch(String), SOON).toBe('done');
}
