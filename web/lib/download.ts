import { LARGE_FILE_KEPT_MS, sweepLargeFiles, writeLargeFile } from '../../workers/platform/browser';

/** Long enough for any browser to have begun saving. */
const KEPT_MILLISECONDS = 60_000;
const BUSY_MILLISECONDS = 50;

/** Saves a file that was made on this page. */
export function download(name: string, content: string | Uint8Array | Blob, type = 'application/octet-stream'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content as BlobPart], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MILLISECONDS);
}

/** The browser keeps a blob outside the page's memory. The page stays responsive while the pieces are made. */
export async function blobOf(pieces: Iterable<string>): Promise<Blob> {
  const parts: Blob[] = [];
  let busySince = performance.now();
  for (const piece of pieces) {
    parts.push(new Blob([piece]));
    // A hidden tab has nothing to draw, and its timers are slowed to one a second.
    if (document.hidden || performance.now() - busySince < BUSY_MILLISECONDS) continue;
    await new Promise((resume) => setTimeout(resume));
    busySince = performance.now();
  }
  return new Blob(parts);
}

/** Frees the disk that earlier large files took. If that fails, the next launch tries again. */
export const sweepDownloads = () => void sweepLargeFiles().catch(() => {});

/** Saves a file that is made piece by piece, and is never whole in memory. */
export async function downloadLarge<Result>(
  fill: Parameters<typeof writeLargeFile<Result>>[0],
  nameOf: (result: Result) => string,
): Promise<Result> {
  const { file, result } = await writeLargeFile(fill);
  download(nameOf(result), file);
  setTimeout(sweepDownloads, LARGE_FILE_KEPT_MS + KEPT_MILLISECONDS);
  return result;
}
