// Writes a ledger as cardano-node would, and packs that as Mithril would. Tests use this too.
import { createHash, createPrivateKey, createPublicKey, sign } from 'node:crypto';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createTarPacker, type TarPackController } from 'modern-tar';
import type { Engine } from '../../../workers/engine';
import { withDevtools } from '../../../workers/platform/node';
import type { NetworkFiles } from '../../../workers/protocol';

const NODE_FILES = ['meta', 'state', 'tables'];
const MANIFEST = 'ancillary_manifest.json';
/** The archive is a series of zstd frames, each of so many bytes unpacked. */
const FRAME_BYTES = 32 * 1024 * 1024;
const ZSTD_LEVEL = 3;

/** An Ed25519 seed in PKCS #8. It is public, like the forged chains' other secrets. */
const SIGNING_KEY = createPrivateKey({
  key: Buffer.from(`302e020100300506032b657004220420${'07'.repeat(32)}`, 'hex'),
  format: 'der',
  type: 'pkcs8',
});

/** The key that signs these archives' manifests, for `StartFrom.ancillaryKey`. */
export const ANCILLARY_KEY = createPublicKey(SIGNING_KEY)
  .export({ format: 'der', type: 'spki' })
  .subarray(-32)
  .toString('hex');

/** `from` names a snapshot file of ours in `folder`. The node's files are written beside it. */
export const writeNodeSnapshot = (folder: string, from: string, network: NetworkFiles) =>
  withDevtools((engine) => engine.call('writeNodeSnapshot', { ...network, from }), 1, folder);

/** Adds a file to the archive, and resolves with its SHA-256. */
async function addFile(tar: TarPackController, name: string, size: number, content: AsyncIterable<Uint8Array>) {
  const [writer, hash] = [tar.add({ name, size, type: 'file' }).getWriter(), createHash('sha256')];
  for await (const bytes of content) {
    hash.update(bytes);
    await writer.write(bytes);
  }
  await writer.close();
  return hash.digest('hex');
}

async function fillArchive(tar: TarPackController, folder: string, slot: number) {
  const data: Record<string, string> = {};
  for (const file of NODE_FILES) {
    const [path, name] = [join(folder, file), `ledger/${slot}/${file}`];
    data[name] = await addFile(tar, name, statSync(path).size, createReadStream(path, { highWaterMark: 1 << 20 }));
  }
  const signed = createHash('sha256').update(Object.entries(data).flat().join('')).digest();
  const manifest = Buffer.from(JSON.stringify({ data, signature: sign(null, signed, SIGNING_KEY).toString('hex') }));
  await addFile(tar, MANIFEST, manifest.length, Readable.from([manifest]));
  tar.finalize();
}

async function* framesOf(engine: Engine, tar: AsyncIterable<Uint8Array>) {
  let [pieces, size]: [Uint8Array[], number] = [[], 0];
  const frame = async () => (await engine.exchange('zstd', { level: ZSTD_LEVEL }, Buffer.concat(pieces))).bytes;
  for await (const piece of tar) {
    pieces.push(piece);
    if ((size += piece.length) < FRAME_BYTES) continue;
    yield await frame();
    [pieces, size] = [[], 0];
  }
  if (size > 0) yield await frame();
}

/** Packs the node's files in `folder` as an ancillary archive with a signed manifest. Resolves with their size. */
export async function writeAncillary(folder: string, slot: number, archive: string): Promise<number> {
  const { readable, controller } = createTarPacker();
  fillArchive(controller, folder, slot).catch((error: unknown) => controller.error(error));
  await withDevtools((engine) => pipeline(framesOf(engine, readable), createWriteStream(archive)), 1);
  return NODE_FILES.reduce((total, file) => total + statSync(join(folder, file)).size, 0);
}
