// Follows the URL's fragment. A view fills in after it is mounted, too late for the browser to bring back the scroll
// position, so the router does that.
import { parseRoute, screenOf, type Route } from '../lib/route';

const RESTORE_MILLISECONDS = 1500;

/** Names the current entry of the browser's history. */
function entryId(): string {
  if (typeof history.state !== 'string') history.replaceState(crypto.randomUUID(), '');
  return history.state as string;
}

/** Another tab of an account is the same screen, but is read from its top too. */
const viewOf = (route: Route) => screenOf(route) + (route.view === 'wallet' ? route.tab : '');

export class Router {
  route = $state.raw(parseRoute(location.hash));
  readonly screen = $derived(screenOf(this.route));

  #entry = entryId();
  #positions: Record<string, number> = {};
  #growth: ResizeObserver | undefined;

  constructor() {
    history.scrollRestoration = 'manual';
  }

  /** Call on `hashchange`. */
  follow(): void {
    const before = viewOf(this.route);
    this.#positions[this.#entry] = scrollY;
    this.#entry = entryId();
    this.route = parseRoute(location.hash);
    const position = this.#positions[this.#entry];
    if (position !== undefined || viewOf(this.route) !== before) this.#scrollOnceThere(position ?? 0);
  }

  #scrollOnceThere(top: number): void {
    this.#growth?.disconnect();
    const growth = new ResizeObserver(() => {
      scrollTo({ top });
      if (scrollY >= Math.floor(top)) growth.disconnect();
    });
    growth.observe(document.body);
    setTimeout(() => growth.disconnect(), RESTORE_MILLISECONDS);
    this.#growth = growth;
  }
}
