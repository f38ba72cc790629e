// Routes live in the URL's fragment, which no server sees: what the user looks up stays on their machine.

/** Whose money is being looked at. `gap` is an account key's address gap, where it is not the usual one. */
export interface Viewer {
  id: string;
  gap?: number;
}

const PLAIN_VIEWS = [
  'chain',
  'epochs',
  'wallets',
  'create',
  'restore',
  'ledger',
  'sweep',
  'watch',
  'backup',
  'contacts',
  'storage',
  'settings',
  'setup',
  'sites',
] as const;

const WALLET_TABS = [
  'overview',
  'send',
  'receive',
  'history',
  'tokens',
  'stake',
  'vote',
  'outputs',
  'settings',
] as const;
export type WalletTab = (typeof WALLET_TABS)[number];

/** An `Account` is one. */
export interface AccountRef {
  wallet: { id: string };
  info: { index: number };
}

export type Route =
  | { view: 'wallet'; id: string; index: number; tab: WalletTab }
  | { view: 'home' | (typeof PLAIN_VIEWS)[number] | 'unknown' }
  | { view: 'search'; text: string }
  | { view: 'owner'; owner: Viewer; cursor?: string }
  | { view: 'transaction'; id: string; viewer?: Viewer }
  | { view: 'block'; hash: string }
  | { view: 'pool' | 'drep' | 'token'; id: string }
  | { view: 'epoch'; epoch: number };

function viewerOf(id: string, query: URLSearchParams): Viewer {
  const gap = query.get('gap') ?? '';
  return /^[1-9]\d{0,5}$/.test(gap) ? { id, gap: Number(gap) } : { id };
}

/** A pasted link may have been cut in the middle of an escape. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function walletRoute(path: string): Route {
  const [, id, index, name = 'overview'] = /^([^/]+)\/(\d{1,10})(?:\/(\w+))?$/.exec(path) ?? [];
  const tab = WALLET_TABS.find((known) => known === name);
  return id && tab ? { view: 'wallet', id: decoded(id), index: Number(index), tab } : { view: 'unknown' };
}

export function parseRoute(fragment: string): Route {
  const [, view = '', escaped = '', search] = /^#?\/?([^/?]*)\/?([^?]*)(.*)$/s.exec(fragment) ?? [];
  const subject = decoded(escaped);
  const query = new URLSearchParams(search);
  if (view === '') return { view: 'home' };
  if (subject === '') return { view: PLAIN_VIEWS.find((plain) => plain === view) ?? 'unknown' };
  switch (view) {
    case 'wallet':
      return walletRoute(escaped);
    case 'search':
      return { view, text: subject };
    case 'owner':
      return { view, owner: viewerOf(subject, query), cursor: query.get('from') || undefined };
    case 'transaction': {
      const viewer = query.get('for');
      return { view, id: subject, viewer: viewer ? viewerOf(viewer, query) : undefined };
    }
    case 'block':
      return { view, hash: subject };
    case 'pool':
    case 'drep':
    case 'token':
      return { view, id: subject };
    case 'epoch':
      return /^\d{1,9}$/.test(subject) ? { view, epoch: Number(subject) } : { view: 'unknown' };
    default:
      return { view: 'unknown' };
  }
}

function link(view: string, subject: string, query: Record<string, string | number | undefined> = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `#/${view}/${encodeURIComponent(subject)}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`;
}

/** The inverse of `parseRoute`. */
export const links = {
  home: '#/',
  chain: '#/chain',
  epochs: '#/epochs',
  wallets: '#/wallets',
  create: '#/create',
  restore: '#/restore',
  ledger: '#/ledger',
  sweep: '#/sweep',
  watch: '#/watch',
  backup: '#/backup',
  contacts: '#/contacts',
  storage: '#/storage',
  settings: '#/settings',
  setup: '#/setup',
  sites: '#/sites',
  wallet: ({ wallet, info }: AccountRef, tab: WalletTab = 'overview') =>
    `${link('wallet', wallet.id)}/${info.index}/${tab}`,
  search: (text: string) => link('search', text),
  owner: (owner: Viewer, cursor?: string) => link('owner', owner.id, { gap: owner.gap, from: cursor }),
  transaction: (id: string, viewer?: Viewer) => link('transaction', id, { for: viewer?.id, gap: viewer?.gap }),
  block: (hash: string) => link('block', hash),
  pool: (id: string) => link('pool', id),
  drep: (id: string) => link('drep', id),
  token: (id: string) => link('token', id),
  epoch: (epoch: number) => link('epoch', String(epoch)),
};

/** Equal for the routes that one mounted view serves, such as the pages of one history or the tabs of one account. */
export function screenOf(route: Route): string {
  if (route.view === 'wallet') return JSON.stringify([route.id, route.index]);
  return JSON.stringify(route.view === 'owner' ? route.owner : route);
}

/** A recovery phrase or a private key. It must not become a route, which the browser's history would keep. */
export function looksSecret(text: string): boolean {
  // A Korean word may have two syllables, and a Chinese one is a single character.
  const word = /\p{Script=Han}|(?<![\p{L}\d])(\p{L}{3,9}|\p{Script=Hangul}{2})(?![\p{L}\d])/gu;
  const words = text.normalize('NFC').match(word) ?? [];
  return words.length >= 12 || /(_x?sk|xprv)1/i.test(text);
}
