// The questions that wait for the user, shown in one window at a time. A window stays for as long as its port does, so
// either side ends a prompt by letting go, and the service worker is needed only to open it.
import { API_ERROR, DappError } from '../../../workers/dapp';
import type { Outcome, Question } from '../messages';
import { Restraint, type Asker } from './restraint';

type Port = Pick<chrome.runtime.Port, 'postMessage' | 'disconnect' | 'onMessage' | 'onDisconnect'>;

const MOST_FOR_ONE_SITE = 8;
/** A window that is closed before it has loaded never connects. */
const OPENING_MS = 30_000;

export interface Request {
  question: Question;
  asker: Asker;
  /** Aborted when the page that asked has gone. */
  gone: AbortSignal;
  /** What the site is told if the user says no. */
  declined: DappError;
  /** The approval that a request to sign rests on. */
  connection?: string;
}

interface Waiting extends Request {
  id: string;
  resolve(outcome: Outcome): void;
  port?: Port;
}

export class Prompts {
  readonly #openWindow: (id: string) => Promise<void>;
  readonly #restraint = new Restraint();
  /** The first is on screen. */
  #waiting: Waiting[] = [];

  constructor(openWindow: (id: string) => Promise<void>) {
    this.#openWindow = openWindow;
  }

  async ask(request: Request): Promise<Outcome> {
    const { asker, gone } = request;
    const pause = Math.ceil(this.#restraint.pauseMs(asker) / 1000);
    if (pause > 0) throw new DappError(API_ERROR.refused, `The user keeps declining. Ask again in ${pause} s.`);
    if (this.#of(asker.origin).length >= MOST_FOR_ONE_SITE) {
      throw new DappError(API_ERROR.refused, 'Too many of this site’s requests are waiting for the user.');
    }
    gone.throwIfAborted();
    const ended = new AbortController();
    return new Promise<Outcome>((resolve) => {
      const waiting = { ...request, id: crypto.randomUUID(), resolve };
      gone.addEventListener('abort', () => this.#decline(waiting), { signal: ended.signal });
      if (this.#waiting.push(waiting) === 1) this.#show(waiting);
    }).finally(() => ended.abort());
  }

  /** Whether the window with this id is the one that it shows. */
  shows(id: string): boolean {
    return this.#waiting[0]?.id === id;
  }

  /** A window has loaded. It answers with an outcome, or closes. */
  attach(id: string, port: Port): void {
    const [shown] = this.#waiting;
    if (shown?.id !== id || shown.port) return port.disconnect();
    shown.port = port;
    port.onDisconnect.addListener(() => this.#decline(shown));
    port.onMessage.addListener((outcome: Outcome) => {
      if ('error' in outcome) return this.#decline(shown, outcome);
      this.#restraint.approved(shown.asker);
      this.#end([shown], () => outcome);
    });
    port.postMessage(shown.question);
  }

  /** Ends the requests to which `objection` has one, and so closes their window. */
  async review(objection: (request: Request) => Promise<DappError | undefined>): Promise<void> {
    const looks = this.#waiting.map(async (waiting) => [waiting, await objection(waiting)] as const);
    const errors = new Map(await Promise.all(looks));
    const ended = [...errors.keys()].filter((waiting) => errors.get(waiting));
    this.#end(ended, (waiting) => ({ error: errors.get(waiting) as DappError }));
  }

  #of(origin: string): Waiting[] {
    return this.#waiting.filter(({ asker }) => asker.origin === origin);
  }

  #show(waiting: Waiting): void {
    this.#openWindow(waiting.id).catch(() => this.#decline(waiting));
    setTimeout(() => waiting.port ?? this.#decline(waiting), OPENING_MS);
  }

  /** One no to a window is a no to all that its site has lined up behind it. */
  #decline(waiting: Waiting, outcome?: Outcome): void {
    const wasShown = waiting === this.#waiting[0];
    if (wasShown) this.#restraint.refused(waiting.asker);
    const ended = wasShown ? this.#of(waiting.asker.origin) : [waiting];
    this.#end(ended, (other) => (other === waiting && outcome) || { error: other.declined });
  }

  #end(ended: Waiting[], outcomeOf: (waiting: Waiting) => Outcome): void {
    const [shown] = this.#waiting;
    this.#waiting = this.#waiting.filter((waiting) => !ended.includes(waiting));
    for (const waiting of ended) {
      waiting.port?.disconnect();
      waiting.resolve(outcomeOf(waiting));
    }
    const [next] = this.#waiting;
    if (next && next !== shown) this.#show(next);
  }
}
