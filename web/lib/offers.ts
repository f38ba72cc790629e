// The sources that the page's own host offers. Asking for them makes the host contact nobody.
import { probeSource } from './source';

export interface Offer {
  source: string;
  /** For Mithril's archives, passed through the host. Absent for the host's own mirror, which may hold any network. */
  network?: string;
}

/** Of the host's sources.json. It can offer only its own addresses. */
export function parseOffers(list: unknown, base: string): Offer[] {
  const { version, sources } = Object(list) as Record<string, unknown>;
  if (version !== 1 || !Array.isArray(sources)) return [];
  return sources.flatMap((entry: unknown) => {
    const { kind, network, url } = Object(entry) as Record<string, unknown>;
    if (kind !== 'mithril' || typeof network !== 'string' || typeof url !== 'string') return [];
    const source = URL.canParse(url, base) ? new URL(url, base).href : '';
    return source.startsWith(base) ? [{ source, network }] : [];
  });
}

/** The host's own mirror comes first. */
export async function findOffers(): Promise<Offer[]> {
  const base = `${location.origin}/`;
  const [root, list] = await Promise.all([
    probeSource(base),
    fetch(`${base}sources.json`, { cache: 'no-store', credentials: 'omit' })
      .then((response): Promise<unknown> => response.json())
      .catch(() => null),
  ]);
  return [...(root === 'mirror' ? [{ source: base }] : []), ...parseOffers(list, base)];
}

export const isMithril = (source: string) => /\/mithril\/(mainnet|preprod|preview)\/$/.test(source);
