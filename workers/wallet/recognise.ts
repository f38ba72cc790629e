// Tells whether an address is one that the user knows, or only looks like one. People compare the two ends of an
// address, so thieves grind keys until theirs has the same ends, and put it where it will be copied.
import { partsOf } from './address';
import type { Contact } from './contacts';
import type { Account } from './wallet-api';

export interface Recognition {
  /** Its name in the address book. */
  contact?: string;
  /** A different address that it could be taken for. That one is a contact, was paid before, or is the account's own. */
  resembles?: { address: string; kind: 'contact' | 'paid' | 'own'; name?: string };
}

/** Two unrelated addresses share this many characters at their ends about once in 150 million. */
const TELLING_CHARACTERS = 6;

/** How many of the account's receiving addresses are compared. Each has to be spelled out first. */
const OWN_ADDRESSES = 200;

/** How many characters at the start are the same for all addresses of a kind. Byron's have a long common start. */
const fixedPart = (address: string) => (address.startsWith('addr') ? address.indexOf('1') + 2 : 11);

function looksLike(address: string, other: string): boolean {
  if (address === other) return false;
  const most = Math.min(address.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && address[start] === other[start]) start++;
  while (end < most && address.at(-1 - end) === other.at(-1 - end)) end++;
  if (Math.max(start - fixedPart(address), 0) + end < TELLING_CHARACTERS) return false;
  // The same payment key with another stake key is the same payee.
  return partsOf(address).payment?.hash !== partsOf(other).payment?.hash;
}

type Known = NonNullable<Recognition['resembles']>;

function* knownTo(account: Account, contacts: Contact[]): Generator<Known> {
  for (const { address, name } of contacts) yield { address, name, kind: 'contact' };
  for (const address of account.history().recipients()) yield { address, kind: 'paid' };
  for (const { address } of account.addresses({ limit: OWN_ADDRESSES }).addresses) yield { address, kind: 'own' };
}

/** For several addresses. It reads the account's history once, when the first of them needs that. */
export function recogniser(account: Account, contacts: Contact[]): (address: string) => Recognition {
  let known: Known[] | undefined;
  return (address) => {
    const contact = contacts.find((other) => other.address === address);
    if (contact) return { contact: contact.name };
    if (account.owns(address)) return {};
    const resembles = (known ??= [...knownTo(account, contacts)]).find((other) => looksLike(address, other.address));
    return resembles ? { resembles } : {};
  };
}

export const recognise = (address: string, account: Account, contacts: Contact[]) =>
  recogniser(account, contacts)(address);
