// The snapshots that sources offer. A source that has listed its chain can tell without another request.
import type { Ancillary, MirrorSnapshot, Source } from '../sources/source';
import type { HeadStart } from './start-api';

/** What `StartFrom.from` is for the snapshot that a mirror among the sources offers. */
export const FROM_MIRROR = 'mirror';

/** Roughly what zstd leaves of a ledger. Most of one is hashes, of which many are repeated. */
const PACKED_SHARE = 0.45;

export const sizeOf = ({ parts }: MirrorSnapshot) => parts.reduce((sum, { size }) => sum + size, 0);

const ofMirror = (snapshot: MirrorSnapshot): HeadStart => ({
  kind: 'mirror',
  from: FROM_MIRROR,
  needs: 'digest',
  downloadBytes: sizeOf(snapshot),
  unpackedBytes: Math.round(sizeOf(snapshot) / PACKED_SHARE),
});

const ofMithril = ({ aggregator, network, unpackedSize }: Ancillary): HeadStart => ({
  kind: 'mithril',
  from: `mithril:${network ?? aggregator.href}`,
  needs: network ? null : 'ancillaryKey',
  downloadBytes: Math.round(unpackedSize * PACKED_SHARE),
  unpackedBytes: unpackedSize,
});

export async function headStartsOf(source: Source, signal: AbortSignal): Promise<HeadStart[]> {
  const snapshot = await source.snapshot?.(signal);
  const offers = snapshot ? [ofMirror(snapshot)] : [];
  for await (const newest of source.ancillaries?.(signal) ?? []) return [ofMithril(newest), ...offers];
  return offers;
}

export const oneOfEachKind = (offers: HeadStart[]) =>
  offers.filter(({ kind }, index) => offers.findIndex((offer) => offer.kind === kind) === index);
