/** Long enough for any browser to have begun saving. */
const KEPT_MILLISECONDS = 60_000;

/** Saves a file that was made on this page. */
export function download(name: string, content: string | Uint8Array, type = 'application/octet-stream'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content as BlobPart], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MILLISECONDS);
}
