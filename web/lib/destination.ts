// Where a search leads. The text says what kind of thing is sought, and the store and the user's wallets say which.
import { hex } from '@scure/base';
import type { Client } from '../../workers/client';
import {
  bech32Text,
  readDelegationLink,
  readPoolId,
  readSearch,
  tokenInHex,
  type Account,
  type DelegationLink,
  type Sought,
} from '../../workers/wallet';
import { viewerOf } from './viewer';
import { links } from './route';
import { rowsMoving } from './token-trail';

type OwnAccounts = () => Promise<Account[]>;

async function inChain(text: string, client: Client): Promise<string | null> {
  const found = await client.search(text);
  if (found.kind === 'owner') return links.owner({ id: found.id });
  if (found.kind === 'transaction') return links.transaction(found.id);
  return found.kind === 'block' ? links.block(found.hash) : null;
}

/** What the user's wallets know under a hash that the chain lacks. */
function inWallets(id: string, accounts: Account[]): string | null {
  const sender = accounts.find(({ spending }) =>
    spending.sent().some((it) => it.id === id && it.state !== 'confirmed'),
  );
  if (sender) return links.wallet(sender, 'send');
  const loser = accounts.find(({ rolledBack }) => rolledBack.some((entry) => entry.id === id));
  if (loser) return links.transaction(id, viewerOf(loser.info));
  const token = tokenInHex(id).id;
  return accounts.some((account) => rowsMoving(token, account).length > 0) ? links.token(token) : null;
}

async function ofHash32(id: string, client: Client, own: OwnAccounts): Promise<string | null> {
  // A store that keeps only wallets refuses an id that it lacks. That refusal stands only if no wallet knows the id.
  const asked = inChain(id, client);
  return (await asked.catch(() => null)) ?? inWallets(id, await own()) ?? asked;
}

async function ofHash28(hash: string, client: Client, own: OwnAccounts): Promise<string> {
  const pool = readPoolId(hash).id;
  if ((await client.pools()).some(({ id }) => id === pool)) return links.pool(pool);
  const drep = (await client.drepRegistration(hash)) ?? (await client.drepRegistration(hash, { script: true }));
  if (drep) return links.drep(drep.id);
  if ((await own()).some((account) => rowsMoving(hash, account).length > 0)) return links.token(hash);
  for (const { id } of ownersOfHash(hash)) {
    if ((await client.balance(id)).utxos > 0) return links.owner({ id });
  }
  return links.token(hash);
}

/** What else a bare hash of 28 bytes may be, among the things that can hold money. */
export const ownersOfHash = (hash: string) =>
  Object.entries({ script: 'a script', addr_vkh: 'a payment key', stake_vkh: 'a stake key' }).map(([prefix, what]) => ({
    id: bech32Text(prefix, hex.decode(hash)),
    what,
  }));

/** Null where the user must choose: among several pools, or among those that may have one ticker. */
function ofDelegation({ pools, drep }: DelegationLink): string | null {
  if (!pools) return links.drep(drep);
  const [only] = pools;
  return pools.length === 1 && only && 'id' in only ? links.pool(only.id) : null;
}

/** A link, or null if the chain so far has no such thing. */
export async function destinationOf(text: string, client: Client, own: OwnAccounts): Promise<string | null> {
  const link = readDelegationLink(text);
  if (link) return ofDelegation(link);
  let sought: Sought;
  try {
    sought = readSearch(text);
  } catch (refusal) {
    // The early chain took malformed addresses, which only the engine reads.
    return inChain(text, client).catch(() => Promise.reject(refusal));
  }
  switch (sought.kind) {
    case 'epoch':
      return (await client.epochs({ only: sought.number, pools: false })).length > 0
        ? links.epoch(sought.number)
        : null;
    case 'height': {
      const block = await client.block({ height: sought.number });
      return block && links.block(block.hash);
    }
    case 'slot':
      return inChain(`slot ${sought.number}`, client);
    case 'number':
      return inChain(String(sought.number), client);
    case 'owner':
      return inChain(sought.id, client);
    case 'hash32':
      return ofHash32(sought.id, client, own);
    case 'hash28':
      return ofHash28(sought.id, client, own);
    default:
      return links[sought.kind](sought.id);
  }
}
