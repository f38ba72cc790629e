// What the person who runs a live network can tell it to do, by typing a line or by a request from the same machine.
import { createInterface } from 'node:readline';
import { PerdixError } from '../../workers/client-api';
import { warn } from '../output/progress';
import { number } from '../output/text';
import { answer, isLoopback, pathOf, turnAway, type Route } from '../serve/exchange';
import type { LiveNetwork } from './live-network';

export const TYPED_ORDERS = '"fork DEPTH", "fork DEPTH again" or "pay ADDRESS LOVELACE"';

function wholeNumber(text: string | null | undefined, what: string): string {
  if (text && /^\d{1,17}$/.test(text)) return text;
  throw new PerdixError('input', `The ${what} must be a whole number.`);
}

const fork = (network: LiveNetwork, depth: string | null | undefined, again: boolean) =>
  network.fork(Number(wholeNumber(depth, 'depth')), again);

const pay = (network: LiveNetwork, address: string | null | undefined, lovelace: string | null | undefined) =>
  network.pay(address ?? '', wholeNumber(lovelace, 'lovelace'));

/** POST /devnet/fork?depth=N[&again] and POST /devnet/pay?address=A&lovelace=N. */
export function controlRoute(network: LiveNetwork): Route {
  const orders = new Map<string, (query: URLSearchParams) => Promise<object>>([
    ['devnet/fork', (query) => fork(network, query.get('depth'), query.has('again'))],
    ['devnet/pay', (query) => pay(network, query.get('address'), query.get('lovelace'))],
  ]);
  return async (request, response) => {
    const order = orders.get(pathOf(request));
    if (!order) return false;
    // Any page that the user has open can post to loopback, but a browser then says so in these headers.
    const fromPage = 'origin' in request.headers || 'sec-fetch-site' in request.headers;
    if (fromPage || !isLoopback(request.socket.remoteAddress)) {
      turnAway(
        response,
        403,
        'The network takes orders only from programs on its own machine, and not from web pages.',
      );
      return true;
    }
    // A fork waits for blocks, which may be minutes apart.
    request.resume().setTimeout(0);
    try {
      const result = await order(new URL(request.url ?? '', 'http://localhost').searchParams);
      answer(response, 'reason' in result ? 400 : 200, result);
    } catch (thrown) {
      const { kind, message } = PerdixError.from(thrown);
      answer(response, kind === 'input' ? 400 : 503, { reason: message });
    }
    return true;
  };
}

async function obey(network: LiveNetwork, [order, first, second, ...rest]: string[]): Promise<string> {
  if (order === 'fork' && (second ?? 'again') === 'again' && rest.length === 0) {
    const { tip, dropped, resubmitted } = await fork(network, first, second !== undefined);
    const fates = dropped.map((id) => `\n  ${id} is ${resubmitted.includes(id) ? 'submitted again' : 'dropped'}.`);
    return `Forked, to slot ${number(tip.slot)}.${fates.join('')}`;
  }
  if (order === 'pay' && rest.length === 0) {
    const result = await pay(network, first, second);
    return 'id' in result ? `Submitted ${result.id}.` : `Refused by ${result.rule}: ${result.reason}.`;
  }
  return `Type ${TYPED_ORDERS}.`;
}

/** Answers go to standard error, since standard output has had its one value. */
export function takeTypedOrders(network: LiveNetwork) {
  createInterface({ input: process.stdin }).on('line', (line) => {
    if (line.trim() === '') return;
    obey(network, line.trim().split(/\s+/)).then(warn, (thrown: unknown) => warn(PerdixError.from(thrown).message));
  });
}
