// `fetch` for URLs that strangers choose. Node's own cannot be told to check the addresses that it connects to.
// Here each redirect is checked, and each name by the very addresses that the connection then uses.
import { lookup, resolve4, resolve6 } from 'node:dns/promises';
import * as http from 'node:http';
import * as https from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { PerdixError } from '../../base/errors';
import { allows, checkUrl, outOfReach, scopeOf, type FetchFor } from '../../sources/mithril/reach';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const BODILESS = [204, 205, 304];

type Resolve = (name: string) => Promise<string[]>;
type Fetch = ReturnType<FetchFor>;

const askSystem: Resolve = async (name) => (await lookup(name, { all: true })).map(({ address }) => address);

/** The system's look-ups share four threads with all file I/O, which thousands of dead names would hold up. */
async function askNameServers(name: string): Promise<string[]> {
  const answers = await Promise.allSettled([resolve4(name), resolve6(name)]);
  return answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
}

function lookupAmong(
  usable: (addresses: string[]) => string[],
  resolve = askSystem,
  refusal = outOfReach,
): LookupFunction {
  return (name, options, done) =>
    void resolve(name).then(
      (found) => {
        const entries = usable(found).map((address) => ({ address, family: isIP(address) }));
        if (!entries[0]) done(refusal(name), []);
        else if (options.all) done(null, entries);
        else done(null, entries[0].address, entries[0].family);
      },
      (error: Error) => done(error, []),
    );
}

/** The user chose the aggregator, so it may be anywhere. But its name may not be public now and private later. */
function ownAddresses() {
  const isPublic = (address: string) => scopeOf(address) === 'public';
  let wasPublic: boolean | undefined;
  return (addresses: string[]) => {
    wasPublic ??= addresses.some(isPublic);
    return addresses.filter((address) => isPublic(address) === wasPublic);
  };
}

function toResponse(message: http.IncomingMessage): Response {
  const { statusCode: status = 0, headersDistinct } = message;
  const headers = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [name, values.join()]);
  if (BODILESS.includes(status)) message.resume();
  const pieces = message[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void message.destroy(),
  });
  return new Response(BODILESS.includes(status) ? null : body, { status, headers });
}

/** Only for GET. `admit` sees each URL, throws if it is not to be asked, and says how its name is looked up. */
function guardedFetch(admit: (url: URL) => LookupFunction, keepAlive: boolean): Fetch {
  // Its own, or else it could be handed a connection that was made without these checks.
  const agents = { plain: new http.Agent({ keepAlive }), secure: new https.Agent({ keepAlive }) };

  function get(url: URL, { headers, signal }: RequestInit): Promise<http.IncomingMessage> {
    signal?.throwIfAborted();
    const [client, agent] = url.protocol === 'https:' ? [https, agents.secure] : [http, agents.plain];
    const options = {
      agent,
      lookup: admit(url),
      headers: { 'user-agent': 'perdix', ...Object.fromEntries(new Headers(headers)) },
    };
    return new Promise((answered, failed) => {
      const request = client.get(url, options, answered).on('error', failed);
      // Node's own `signal` option throws an uncaught error if it aborts a reply that has arrived but is unread.
      const stop = () => request.destroy();
      signal?.addEventListener('abort', stop);
      request.once('close', () => signal?.removeEventListener('abort', stop));
    });
  }

  return async (url, init) => {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const message = await get(url, init);
      const { location } = message.headers;
      if (!REDIRECTS.includes(message.statusCode ?? 0) || !location) return toResponse(message);
      message.destroy();
      if (!URL.canParse(location, url)) throw new PerdixError('source', `${url.host} redirects to what is not a URL.`);
      url = new URL(location, url);
    }
    throw new PerdixError('source', `${url.host} redirects more than ${MAX_REDIRECTS} times.`);
  };
}

export const nodeFetchFor: FetchFor = (aggregator) => {
  const ownLookup = lookupAmong(ownAddresses());
  const otherLookup = lookupAmong((addresses) => addresses.filter((address) => allows(aggregator, address)));
  return guardedFetch((url) => {
    checkUrl(aggregator, url);
    return url.origin === aggregator.origin ? ownLookup : otherLookup;
  }, true);
};

/** Reaches public addresses only, over HTTP or HTTPS. */
export function publicFetch({
  resolve = askNameServers,
  isPublic = (host: string) => scopeOf(host) === 'public',
} = {}): Fetch {
  const refusal = (host: string) => new PerdixError('source', `${host} has no public address.`);
  const publicLookup = lookupAmong((addresses) => addresses.filter(isPublic), resolve, refusal);
  return guardedFetch(({ protocol, username, password, hostname }) => {
    if (!['http:', 'https:'].includes(protocol) || username || password) {
      throw new PerdixError('source', 'Only a plain http: or https: URL is fetched.');
    }
    if (!isPublic(hostname)) throw refusal(hostname);
    return publicLookup;
  }, false);
}
