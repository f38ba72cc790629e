// Turns an NFT's picture into something that is safe to show. Every picture ends as a `data:` URL in an <img>, where a
// browser runs no script and makes no request, not even for SVG. What is left to bound here is the cost of drawing it.
import { base64 } from '@scure/base';
import { PerdixError } from '../../workers/base';
import { bytesOfDataUrl } from './data-url';
import { drawnElements } from './svg-size';

const MOST_BYTES = 10 * 1024 * 1024;
const MOST_PIXELS = 5000 * 5000;
const MOST_SVG_BYTES = 1024 * 1024;
const MOST_SVG_ELEMENTS = 50_000;
const TIMEOUT_MS = 60_000;

export const USUAL_GATEWAYS = { ipfs: 'https://ipfs.io/ipfs/', ar: 'https://arweave.net/' };

function refuse(message: string): never {
  throw new PerdixError('source', message);
}

const tooLarge = () => refuse('The picture is too large to show.');

/** By its first bytes, since the stated type is only the minter's claim. */
function rasterType(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const types = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s, avif: /^.{4}ftypavi/s };
  return Object.entries(types).find(([, magic]) => magic.test(start))?.[0];
}

async function inertUrl(bytes: Uint8Array): Promise<string> {
  const raster = rasterType(bytes);
  if (
    !raster &&
    (bytes.length > MOST_SVG_BYTES || drawnElements(new TextDecoder().decode(bytes)) > MOST_SVG_ELEMENTS)
  ) {
    tooLarge();
  }
  // In another encoding than UTF-8, the browser would find tags that were not counted.
  if (!raster && bytes.includes(0)) refuse('The picture is damaged.');
  // Loading reads a picture's size. Its pixels are decoded only when it is drawn.
  const image = new Image();
  await new Promise((resolve) => {
    image.onload = image.onerror = resolve;
    image.src = `data:image/${raster ?? 'svg+xml'};base64,${base64.encode(bytes)}`;
  });
  if (image.naturalWidth === 0) refuse('This is no picture that Perdix can show.');
  if (raster && image.naturalWidth * image.naturalHeight > MOST_PIXELS) tooLarge();
  return image.src;
}

export const onChainPicture = async (uri: string) => inertUrl(bytesOfDataUrl(uri) ?? refuse('The picture is damaged.'));

export const gatewayKindOf = (uri: string) => /^(ipfs|ar):/.exec(uri)?.[1] as keyof typeof USUAL_GATEWAYS | undefined;

/** Where an outside picture would be asked for. Undefined if that is no web address. */
export function outsideUrl(uri: string, gateway: string): URL | undefined {
  const path = uri.replace(/^(ipfs|ar):\/\/(ipfs\/)?/, '');
  const address = gatewayKindOf(uri) ? `${gateway.trim().replace(/\/*$/, '/')}${path}` : uri;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

async function download(url: URL, signal: AbortSignal): Promise<Uint8Array> {
  const response = await fetch(url, { signal, credentials: 'omit', referrerPolicy: 'no-referrer', cache: 'no-store' });
  if (!response.ok || !response.body) refuse(`${url.host} did not give the picture (HTTP ${response.status}).`);
  let size = 0;
  const bound = new TransformStream<Uint8Array, Uint8Array>({
    transform: (piece, out) => ((size += piece.length) > MOST_BYTES ? out.terminate() : out.enqueue(piece)),
  });
  const bytes = new Uint8Array(await new Response(response.body.pipeThrough(bound)).arrayBuffer());
  return size > MOST_BYTES ? tooLarge() : bytes;
}

/** Call it only when the user has asked for this picture, and knows what the request reveals. */
export async function outsidePicture(url: URL, cancel: AbortSignal): Promise<string> {
  const bytes = await download(url, AbortSignal.any([cancel, AbortSignal.timeout(TIMEOUT_MS)])).catch((error) => {
    if (error instanceof PerdixError) throw error;
    return refuse(`${url.host} did not answer in time, or does not let other sites read its pictures.`);
  });
  return inertUrl(bytes);
}
