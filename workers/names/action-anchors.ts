// The hash of each governance action's anchor. The ledger states it only until the action has closed, but a history names the
// action for good. An action's id fixes the hash, so it is kept on the device, or read again from the transaction that proposed it.
import { Rerun } from '../base/rerun';
import type { Client } from '../client/client-api';
import { provisionalStart } from '../client/provisional';
import type { KeptNames } from './kept';

/** The newest this many are kept. */
const MOST_KEPT = 5000;

const ACTION_ID = /^([\da-f]{64})#\d+$/;

export type ActionsClient = Pick<Client, 'status' | 'governanceActions' | 'transaction'>;

export class ActionAnchors {
  readonly #client: ActionsClient;
  readonly #kept: KeptNames;
  readonly #changed: () => void;
  readonly #hashes = new Map<string, string>();
  /** The ids that the device's record has. */
  readonly #keptIds = new Set<string>();
  /** The transactions that have been asked for since the last `refresh`, and those of them that are not read yet. */
  readonly #asked = new Set<string>();
  readonly #due = new Set<string>();
  readonly #reading = new Rerun(() => this.#readDue());

  /** `changed` is called when `get` has a new answer. */
  constructor(client: ActionsClient, kept: KeptNames, changed: () => void) {
    this.#client = client;
    this.#kept = kept;
    this.#changed = changed;
  }

  /** Answers at once. If the hash is not known, it is then looked for in the store. */
  get(id: string): string | undefined {
    const transaction = this.#hashes.has(id) ? undefined : ACTION_ID.exec(id)?.[1];
    if (transaction && !this.#asked.has(transaction)) {
      this.#asked.add(transaction);
      this.#due.add(transaction);
      this.#reading.ask();
    }
    return this.#hashes.get(id);
  }

  async load(): Promise<void> {
    const hashes = await this.#kept.actionHashes();
    for (const [id] of hashes) this.#keptIds.add(id);
    if (this.#learn(hashes)) this.#changed();
  }

  /** Takes in the actions that the ledger holds. A transaction that the store lacked may be there by now. */
  async refresh(): Promise<void> {
    this.#asked.clear();
    const status = await this.#client.status();
    if (!status) return;
    const actions = await this.#client.governanceActions({ tallies: false });
    const hashes = actions.map(({ id, anchor }): [string, string] => [id, anchor.hash]);
    if (this.#learn(hashes)) this.#changed();
    // A false snapshot could state any hash, which must not outlast it.
    if (provisionalStart(status) || hashes.every(([id]) => this.#keptIds.has(id))) return;
    const all = new Map([...(await this.#kept.actionHashes()), ...hashes]);
    await this.#kept.keepActionHashes([...all].slice(-MOST_KEPT));
    for (const [id] of hashes) this.#keptIds.add(id);
  }

  async #readDue(): Promise<void> {
    let news = false;
    for (const id of this.#due) {
      this.#due.delete(id);
      // A store that keeps only wallets refuses a transaction that it lacks.
      const proposals = (await this.#client.transaction(id).catch(() => null))?.proposals ?? [];
      news = this.#learn(proposals.map((proposal) => [proposal.id, proposal.anchor.hash])) || news;
    }
    if (news) this.#changed();
  }

  /** True if any of them is news. */
  #learn(hashes: [id: string, hash: string][]): boolean {
    const news = hashes.filter(([id, hash]) => this.#hashes.get(id) !== hash);
    for (const [id, hash] of news) this.#hashes.set(id, hash);
    return news.length > 0;
  }
}
