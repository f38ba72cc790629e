// Where an aggregator may send us. It names the URLs of its archives, and any of their servers may redirect, so without
// a guard it could make the user's machine send requests to services that only that machine can reach.
import ipaddr from 'ipaddr.js';
import { PerdixError } from '../../base/errors';
import { jsonApiUrl } from './bucket';

export type Scope = 'public' | 'loopback' | 'private';

/** Makes requests for an aggregator, to no other places than `checkUrl` and `allows` do. */
export type FetchFor = (aggregator: URL) => (url: URL, init: RequestInit) => Promise<Response>;

/** A network with only IPv6 reaches the rest through NAT64, under this prefix. */
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');
/** All the IPv6 addresses that have been given out. */
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

/** Every special range counts as private, such as those that map or tunnel to an IPv4 address of the sender's choice. */
function scopeOfAddress(address: ipaddr.IPv4 | ipaddr.IPv6): Scope {
  if (address.range() === 'loopback') return 'loopback';
  if (address instanceof ipaddr.IPv6 && !address.match(GLOBAL_IPV6)) {
    const isPublic =
      address.match(NAT64) && scopeOfAddress(ipaddr.fromByteArray(address.toByteArray().slice(12))) === 'public';
    return isPublic ? 'public' : 'private';
  }
  return address.range() === 'unicast' ? 'public' : 'private';
}

/** Of an IP address, or of a host's name as far as the name tells. */
export function scopeOf(host: string): Scope {
  // The parser gives each address one spelling.
  const url = `http://${host.includes(':') && !host.startsWith('[') ? `[${host}]` : host}`;
  if (!URL.canParse(url)) return 'private';
  const name = new URL(url).hostname.replace(/\.+$/, '');
  if (/^(\[.*|[\d.]+)$/.test(name)) {
    const address = name.replace(/[[\]]/g, '');
    return ipaddr.isValid(address) ? scopeOfAddress(ipaddr.parse(address)) : 'private';
  }
  if (/(^|\.)localhost$/.test(name)) return 'loopback';
  return /^[^.]*$|\.(local|internal|lan|home\.arpa)$/.test(name) ? 'private' : 'public';
}

export function allows(aggregator: URL, host: string): boolean {
  const scope = scopeOf(host);
  return scope === 'public' || (scope === 'loopback' && scopeOf(aggregator.hostname) === 'loopback');
}

export const outOfReach = (host: string) =>
  new PerdixError('source', `The aggregator points at ${host}, which is not a public address.`);

export function checkUrl(aggregator: URL, url: URL) {
  if (url.protocol !== 'https:' && url.protocol !== aggregator.protocol) {
    throw new PerdixError('source', `The aggregator points at a URL that starts with ${url.protocol}, not https:.`);
  }
  if (url.username || url.password) {
    throw new PerdixError('source', 'The aggregator points at a URL that holds a user or password.');
  }
  if (url.origin !== aggregator.origin && !allows(aggregator, url.hostname)) throw outOfReach(url.host);
}

/**
 * A browser tells a script neither where a redirect leads nor what a name resolves to, so it follows no redirect. The
 * exception is Google's JSON API, whose redirects are Google's own: a bucket's owner cannot set any.
 */
export const browserFetchFor: FetchFor = (aggregator) => async (url, init) => {
  checkUrl(aggregator, url);
  const readable = jsonApiUrl(url);
  return fetch(readable ?? url, { ...init, redirect: readable ? 'follow' : 'error' });
};
