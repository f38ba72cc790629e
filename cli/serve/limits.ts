// How much one client may ask of the server.
import { isIPv6 } from 'node:net';

export interface Rate {
  perSecond: number;
  /** How many may come at once, after a rest. */
  burst: number;
}

export interface Limits {
  /** Null for no limit. */
  requests: Rate | null;
  submissions: Rate;
  connectionsPerClient: number;
  /** For a request's headers to arrive, and then for its body. */
  arrivalMs: number;
  /** For a connection on which nothing moves. */
  idleMs: number;
}

export const MAX_CONNECTIONS = 1024;

export const PUBLIC_LIMITS: Limits = {
  requests: { perSecond: 100, burst: 500 },
  submissions: { perSecond: 2, burst: 20 },
  connectionsPerClient: 32,
  arrivalMs: 10_000,
  idleMs: 60_000,
};

/** There every client has one address, and a sync may fetch hundreds of chunks a second. */
export const LOOPBACK_LIMITS: Limits = { ...PUBLIC_LIMITS, requests: null, connectionsPerClient: MAX_CONNECTIONS };

/** An IPv4 address, or the /64 of an IPv6 one, since one subscriber has all of that. */
export function clientOf(address = ''): string {
  if (!isIPv6(address) || address.includes('.')) return address.replace(/^::ffff:/, '');
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  return [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail].slice(0, 4).join(':');
}

/** A token bucket for each client, kept as the time at which it will be full again. */
export class RateLimiter {
  readonly #rate: Rate;
  /** In the order of their last requests. */
  readonly #fullAt = new Map<string, number>();

  constructor(rate: Rate) {
    this.#rate = rate;
  }

  /** Counts a request and returns 0, or else returns the whole seconds until one would be allowed. */
  delay(client: string, now = performance.now()): number {
    for (const [rested, fullAt] of this.#fullAt) {
      if (fullAt > now) break;
      this.#fullAt.delete(rested);
    }
    const interval = 1000 / this.#rate.perSecond;
    const owed = Math.max((this.#fullAt.get(client) ?? now) - now, 0);
    const excess = owed - (this.#rate.burst - 1) * interval;
    if (excess > 0) return Math.ceil(excess / 1000);
    this.#fullAt.delete(client);
    this.#fullAt.set(client, now + owed + interval);
    return 0;
  }
}
