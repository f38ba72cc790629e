// What payments and delegations share: an intent is drafted, and then either priced, or signed and sent.
import { OVERDUE_BLOCKS, type Account, type Draft, type Intent } from '../../workers/wallet';
import type { Backend } from './backend';
import { ApiError } from './errors';
import type { ApiRequest } from './request';
import { lovelace } from './shapes';
import { describeSent } from './transaction-view';

/** The ids of those that a source has taken lately and with which nothing is known to be wrong, and of all that they repeat. */
function onTheirWay({ spending, parameters }: Account): Set<string> {
  const sound = spending.sent().filter(({ state, takenBy, blocked, sentAfter }) => {
    const isRecent = (parameters.tip?.height ?? 0) - sentAfter.height < OVERDUE_BLOCKS;
    return state === 'pending' && takenBy.length > 0 && !blocked && isRecent;
  });
  return new Set(sound.flatMap(({ id, repeats = [] }) => [id, ...repeats]));
}

/**
 * To cardano-wallet's clients each request is a new payment, and they have no field with which to say so. So a payment
 * is separate from equal ones that are on their way, and repeats any that has been refused, deleted or delayed.
 */
export async function draftOf(intent: Intent, account: Account): Promise<Draft> {
  const { era, features } = account.parameters;
  if (!features.coinsPerUtxoByte) {
    const info = { unsupported_era: era.toLowerCase(), supported_eras: ['babbage', 'conway'] };
    throw new ApiError(403, 'unsupported_era', `The validated chain is still in the ${era} era.`, info);
  }
  const draft = await account.spending.draft(intent);
  const underway = onTheirWay(account);
  const isSeparate = draft.repeats.length > 0 && draft.repeats.every((id) => underway.has(id));
  return isSeparate ? account.spending.draft({ ...intent, again: true }) : draft;
}

/** Outputs are not chosen at random, so there is one fee and not a range. */
export const describeFee = ({ fee, deposit }: Draft, minimums: bigint[] = []) => ({
  estimated_min: lovelace(fee),
  estimated_max: lovelace(fee),
  minimum_coins: minimums.map(lovelace),
  deposit: lovelace(deposit),
});

export function checkKeys({ wallet }: Account): void {
  if (!wallet.keys) throw new ApiError(403, 'no_root_key', 'This wallet only watches. It has no keys to sign with.');
}

export async function sendSigned(cbor: string, account: Account, { sources }: Backend) {
  // Read before it leaves: after that its inputs may be spent, and no failure may hide that it was sent.
  const contents = await account.spending.check(cbor);
  return describeSent(await account.spending.send(cbor, sources), contents, account, 'detailed');
}

export function send({ backend, part, body }: ApiRequest, draft: (account: Account) => Promise<Draft>) {
  const passphrase = body().get('passphrase').text();
  return backend.inTurn(part('wallet'), async (account) => {
    const { spending } = account;
    checkKeys(account);
    if (spending.available().length === 0) {
      throw new ApiError(403, 'no_utxos_available', 'This wallet has no output that it could spend.');
    }
    const { cbor } = await spending.sign(await draft(account), passphrase);
    return sendSigned(cbor, account, backend);
  });
}
