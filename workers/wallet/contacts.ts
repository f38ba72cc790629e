// The address book. There is one for each network, which all wallets share.
import * as v from 'valibot';
import { checkInputs, rejects, type Inputs } from '../base/check-inputs';
import { PerdixError } from '../base/errors';
import { fields, text } from '../base/input-schema';
import { same } from '../base/same';
import { Turns } from '../base/turns';
import type { Client } from '../client/client-api';
import type { Status } from '../protocol/types';
import type { OpenRecords, Records } from '../records/records';
import { unlessFault } from '../records/table';
import { partsOf, readAddress } from './address';
import { readName } from './typed';

export interface Contact {
  name: string;
  address: string;
}

export interface Contacts {
  /** By name, as of the wallets' last refresh. */
  list(): Contact[];
  /** Adds an address, or renames one that is there. Fails if another address has the name. */
  save(contact: Contact): Promise<Contact>;
  remove(address: string): Promise<void>;
}

interface SavedContacts {
  version: 1;
  contacts: Contact[];
}

const ADDRESS = v.pipe(
  v.string(),
  v.check((address) => partsOf(address).address === address),
);
const SAVED = v.object({ contacts: v.array(v.object({ name: v.string(), address: ADDRESS })) });

/** A record's name is its network's identity. */
export const contactsIn = (records: OpenRecords): Records<SavedContacts> => records('contacts', 1, SAVED);

const sameName = (left: Contact, right: Contact) =>
  left.name.localeCompare(right.name, undefined, { sensitivity: 'base' }) === 0;

/** A backup never changes where a name leads: a second address for the name comes in under another. */
export function mergeContacts(present: SavedContacts | undefined, added: SavedContacts): SavedContacts {
  const contacts = [...(present?.contacts ?? [])];
  for (const { name, address } of added.contacts) {
    if (contacts.some((other) => other.address === address)) continue;
    const isTaken = contacts.some((other) => sameName(other, { name, address }));
    contacts.push({ name: isTaken ? `${name} (from a backup)` : name, address });
  }
  return { version: 1, contacts };
}

const INPUTS: Inputs<Contacts> = {
  save: rejects(['contact', fields<Contact>({ name: text, address: text })]),
  remove: rejects(['address', text]),
};

export class OpenContacts implements Contacts {
  readonly #client: Client;
  readonly #table: Records<SavedContacts>;
  readonly #changed: (saved: boolean) => void;
  readonly #turns = new Turns();
  #contacts: Contact[] = [];

  /** If `changed` is given true, other tabs should read the records again. */
  constructor(client: Client, records: OpenRecords, changed: (saved: boolean) => void) {
    this.#client = client;
    this.#table = contactsIn(records);
    this.#changed = changed;
    checkInputs(INPUTS, this as Contacts);
  }

  list(): Contact[] {
    return this.#contacts.toSorted((left, right) => left.name.localeCompare(right.name));
  }

  async save(typed: Contact): Promise<Contact> {
    const { address } = readAddress(typed.address, await this.#client.parameters());
    const contact = { name: readName(typed.name), address };
    await this.#change((contacts) => {
      const others = contacts.filter((other) => other.address !== address);
      const namesake = others.find((other) => sameName(other, contact));
      if (namesake)
        throw new PerdixError('input', `Another address is called “${namesake.name}”. Choose another name.`);
      return [...others, contact];
    });
    return contact;
  }

  remove(address: string): Promise<void> {
    return this.#change((contacts) => contacts.filter((other) => other.address !== address));
  }

  /** Takes in what other tabs have saved. A damaged record counts as none, and `Wallets.damaged` names it. */
  follow(status: Status | null): Promise<void> {
    return this.#turns.take(async () => {
      const saved = status && (await this.#table.get(status.network.identity).catch(unlessFault));
      if (same(saved?.contacts ?? [], this.#contacts)) return;
      this.#contacts = saved?.contacts ?? [];
      this.#changed(false);
    });
  }

  #change(change: (contacts: Contact[]) => Contact[]): Promise<void> {
    return this.#turns.take(async () => {
      const status = await this.#client.status();
      if (!status) throw new PerdixError('input', 'An address book belongs to a network. Sync first.');
      const next = (saved?: SavedContacts): SavedContacts => ({ version: 1, contacts: change(saved?.contacts ?? []) });
      this.#contacts = (await this.#table.change(status.network.identity, next)).contacts;
      this.#changed(true);
    });
  }
}
