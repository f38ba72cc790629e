// The transactions that an account has sent, in step with the chain and with the other tabs that share their record.
import type { Client, SourceOptions } from '../../client-api';
import type { OpenRecords } from '../../records/records';
import { Turns } from '../../turns';
import { staleTipWarning } from '../../warnings';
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
  /** Takes the place of the sources to which each was sent. */
  offerTo?: SourceOptions;
  /** The record has changed. */
  changed(): void;
}

/** After so many blocks without it, a source has probably lost a transaction. */
const OFFER_EVERY_BLOCKS = 5;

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

  /** Resolves once it is on disk, with what was known of it. Fails if another tab has just taken one of its inputs. */
  async add(entry: SentEntry): Promise<SentEntry | undefined> {
    const places = new Set(entry.spends.map(({ place }) => place));
    const competes = ({ state, spends }: SentEntry) =>
      state === 'pending' && spends.some(({ place }) => places.has(place));
    let before: SentEntry | undefined;
    let conflicts = false;
    this.#offeredAt.set(entry.id, this.#height);
    await this.#change((sent) => {
      before = sent.find(({ id }) => id === entry.id);
      conflicts = sent.some((other) => other !== before && competes(other));
      if (conflicts) return sent;
      if (!before) return [...sent, entry];
      const { cbor, offerTo } = entry;
      return sent.map((known) => (known === before ? { ...known, cbor, ...(offerTo && { offerTo }) } : known));
    });
    if (!conflicts) return before;
    throw new WalletError('ruleBroken', 'A pending transaction already spends one of the same outputs.', {
      rule: 'BadInputsUTxO',
    });
  }

  remove(id: string): Promise<void> {
    return this.#change((sent) => sent.filter((entry) => entry.id !== id));
  }

  /** It still holds its inputs, as one that was only saved, and is offered to no source. */
  keepAsSaved(id: string): Promise<void> {
    return this.#change((sent) => sent.map((entry) => (entry.id === id ? without(entry, 'offerTo') : entry)));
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
    if (staleTipWarning(account.parameters)) return;
    const due = this.outlook.ready.filter(({ id, offerTo, sentAfter }) => {
      return offerTo && this.#height - (this.#offeredAt.get(id) ?? sentAfter.height) >= OFFER_EVERY_BLOCKS;
    });
    for (const { id } of due) this.#offeredAt.set(id, this.#height);
    for (const { id, cbor, offerTo, takenBy } of due) {
      if (!this.sent.some((entry) => entry.id === id && entry.state === 'pending')) continue;
      const answer = await offer(client, cbor, this.#host.offerTo ?? offerTo!);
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
