// What passes between the parts of the extension. A site's page reaches only its content script, and that only the
// `site` port and the `wake` order: all the rest is refused unless the browser says that it came from our own origin.
import type { SignedTransaction, SigningMethod } from '../../workers/dapp';

/** The DOM events between a page and its content script. Each has JSON text as its detail. */
export const CALL_EVENT = 'perdix:call';
export const REPLY_EVENT = 'perdix:reply';

export interface Call {
  id: number;
  method: string;
  params: unknown[];
  /** What `enable` answered, for the calls of the API object that was made of it. */
  connection?: string;
}

/** `error` is what the page is thrown. */
export type Outcome = { result?: unknown } | { error: object };

/** Without an id, it answers every call that waits. */
export type Reply = Outcome & { id?: number };

/** The names of the offscreen document's ports. The last two go on with a prompt's id, and with `OpenOptions`. */
export const PORTS = { site: 'site', prompt: 'prompt:', store: 'store:' };

/** What a prompt asks the user. */
export type Question = { origin: string } & (
  | { method: 'enable' }
  | { method: 'getCollateral'; wallet: string; account: number }
  | { method: SigningMethod; params: unknown[]; earlier: SignedTransaction[]; wallet: string; account: number }
);

/** To the service worker, which has the browser's APIs that an offscreen document lacks. */
export type Order =
  /** Answered once the offscreen document listens. */
  { type: 'wake' } | { type: 'prompt'; id: string } | { type: 'badge'; text: string; title: string };

export async function order(message: Order): Promise<void> {
  const failure = await chrome.runtime.sendMessage<Order, string | null>(message);
  if (failure) throw new Error(failure);
}

export async function openPort(name: string): Promise<chrome.runtime.Port> {
  await order({ type: 'wake' });
  return chrome.runtime.connect({ name });
}
