// The transactions that an account has sent, in step with the chain and with the other tabs that share their record.
import type { Client } from '../../client-api';
import type { OpenRecords } from '../../records/records';
import { Turns } from '../../turns';
import { chainWarnings } from '../../warnings';
import { momentOf } from '../calendar';
import { WalletError } from '../errors';
import type { Account } from '../wallet-api';
import { fatesOf, pruned, type Fate } from './fate';
import { offer } from './offer';
import { Outlook } from './outlook';
import { sentIn, type SentEntry } from './sent-records';
import { without } from './without';

export interface OutboxHost {
  account: Account;
  client: Client;
  records: OpenRecords;
  /** Names this account on this network. */
  scope: string;
  /** The record has changed. */
  changed(): void;
}

/** After so many blocks without it, a source has probably lost a transaction. */
const OFFER_EVERY_BLOCKS = 5;

export function staleTipWarning({ parameters }: Account): string | undefined {
  const tipTime = momentOf(parameters.tip?.slot ?? 0, parameters).time;
  return chainWarnings({ tipTime, density: { blocks: 0, expected: 0 } })[0]?.message;
}

function judged(entry: SentEntry, fate: Fate | undefined, height: number): SentEntry[] {
  if (fate === 'unknown') return [];
  if (fate === undefined || fate === entry.state) return [entry];
  const rest = without(entry, 'settledAt', 'trouble');
  return [fate === 'pending' ? { ...rest, state: fate } : { ...rest, state: fate, settledAt: height }];
}

export class Outbox {
  /** Oldest first. */
  sent: SentEntry[] = [];
  readonly #host: OutboxHost;
  readonly #turns = new Turns();
  /** The tip's height when this tab last offered each pending transaction. */
  readonly #offeredAt = new Map<string, number>();

  constructor(host: OutboxHost) {
    this.#host = host;
  }

  get outlook(): Outlook {
    return new Outlook(this.#host.account, this.sent);
  }

  /** Reads the record again, and judges it by the account as it is. True if anything changed. */
  refresh(): Promise<boolean> {
    return this.#turns.take(async () => {
      const { account, client, records, scope } = this.#host;
      const stored = (await sentIn(records).get(scope))?.sent ?? [];
      const fates = await fatesOf(stored, account, client);
      const judge = (sent: SentEntry[]) =>
        pruned(
          sent.flatMap((entry) => judged(entry, fates.get(entry.id), this.#height)),
          account,
        );

      const before = this.sent;
      const next = judge(stored);
      this.sent = next;
      if (next.length !== stored.length || next.some((entry, at) => entry !== stored[at])) await this.#write(judge);
      for (const { id, state } of before) if (state !== 'pending') this.#offeredAt.set(id, -Infinity);
      for (const id of this.#offeredAt.keys()) if (fates.get(id) !== 'pending') this.#offeredAt.delete(id);
      return JSON.stringify(before) !== JSON.stringify(this.sent);
    });
  }

  /** Resolves once it is on disk, with whether it is new. Fails if another tab has just taken one of its inputs. */
  async add(entry: SentEntry): Promise<boolean> {
    const places = new Set(entry.spends.map(({ place }) => place));
    const competes = ({ state, spends }: SentEntry) =>
      state === 'pending' && spends.some(({ place }) => places.has(place));
    let outcome = 'new' as 'new' | 'known' | 'conflict';
    this.#offeredAt.set(entry.id, this.#height);
    await this.#change((sent) => {
      const others = sent.filter(({ id }) => id !== entry.id);
      if (others.some(competes)) outcome = 'conflict';
      else if (others.length < sent.length) outcome = 'known';
      if (outcome !== 'known') return outcome === 'new' ? [...sent, entry] : sent;
      const { cbor, offerTo } = entry;
      return sent.map((known) => (known.id === entry.id ? { ...known, cbor, ...(offerTo && { offerTo }) } : known));
    });
    if (outcome !== 'conflict') return outcome === 'new';
    throw new WalletError('ruleBroken', 'A pending transaction already spends one of the same outputs.', {
      rule: 'BadInputsUTxO',
    });
  }

  remove(id: string): Promise<void> {
    return this.#change((sent) => sent.filter((entry) => entry.id !== id));
  }

  /** Notes what the sources said. Trouble is worth showing only until one of them has taken it. */
  note(id: string, answer: { takenBy: string[]; trouble?: string }): Promise<void> {
    function noted(known: SentEntry): SentEntry {
      const entry = without(known, 'trouble');
      const takenBy = [...new Set([...entry.takenBy, ...answer.takenBy])];
      return {
        ...entry,
        takenBy,
        ...(takenBy.length === 0 && entry.state === 'pending' && { trouble: answer.trouble }),
      };
    }
    return this.#change((sent) => sent.map((entry) => (entry.id === id ? noted(entry) : entry)));
  }

  /** In order, since one may spend another's outputs. A chain that is still catching up may just not show them yet. */
  async offerAgain(): Promise<void> {
    const { account, client } = this.#host;
    if (staleTipWarning(account)) return;
    const due = this.outlook.ready.filter(({ id, offerTo, sentAfter }) => {
      return offerTo && this.#height - (this.#offeredAt.get(id) ?? sentAfter.height) >= OFFER_EVERY_BLOCKS;
    });
    for (const { id } of due) this.#offeredAt.set(id, this.#height);
    for (const { id, cbor, offerTo, takenBy } of due) {
      if (!this.sent.some((entry) => entry.id === id && entry.state === 'pending')) continue;
      const answer = await offer(client, cbor, offerTo!);
      if (takenBy.length === 0 && answer.takenBy.length > 0) await this.note(id, answer);
    }
  }

  get #height(): number {
    return this.#host.account.parameters.tip?.height ?? 0;
  }

  async #change(change: (sent: SentEntry[]) => SentEntry[]): Promise<void> {
    await this.#turns.take(() => this.#write(change));
    this.#host.changed();
  }

  async #write(change: (sent: SentEntry[]) => SentEntry[]): Promise<void> {
    const { records, scope } = this.#host;
    const record = await sentIn(records).change(scope, (saved) => {
      const sent = change(saved?.sent ?? []);
      return sent.length === 0 ? undefined : { version: 1 as const, scope, sent };
    });
    this.sent = record?.sent ?? [];
  }
}
