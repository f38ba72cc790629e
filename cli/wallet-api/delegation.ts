// Joining a pool, choosing a DRep, and quitting.
import { readDRepId, readPoolId, type Account, type Intent } from '../../workers/wallet';
import { ApiError, badRequest, hasCode } from './errors';
import { accountIn, type Handler } from './request';
import { describeFee, draftOf, send } from './spending';
import { STANDING_VOTES } from './wallet-view';

/** The routes of delegation have codes of their own for these failures. */
export async function draftDelegation(intent: Intent, account: Account) {
  try {
    return await draftOf(intent, account);
  } catch (thrown) {
    if (hasCode(thrown, 'notEnoughMoney')) throw new ApiError(403, 'cannot_cover_fee', thrown.message);
    if (hasCode(thrown, 'needsDRep')) throw new ApiError(403, 'non_null_rewards', thrown.message);
    throw thrown;
  }
}

/** As in cardano-wallet, one that has never voted abstains, without which it could not withdraw its rewards. */
export function joining(pool: string, { spending, parameters }: Account): Intent {
  return { pool, ...(parameters.features.governance && !spending.stake()?.drep && { drep: 'alwaysAbstain' }) };
}

/** An id that cannot be read is a bad request, unlike one that is not registered. */
function wellFormed<Id>(read: () => Id): Id {
  try {
    return read();
  } catch (thrown) {
    throw badRequest(ApiError.from(thrown).message);
  }
}

export const poolNamed = (text: string) => wellFormed(() => readPoolId(text)).id;

/** As CIP-129 spells it, or the name that the wallet API has for a standing vote. */
export function drepNamed(text: string): string {
  return [...STANDING_VOTES].find(([, name]) => name === text)?.[0] ?? wellFormed(() => readDRepId(text).id);
}

export const delegationFees: Handler = async (request) => {
  const [account, [pool]] = await Promise.all([accountIn(request), request.backend.wallets.client.pools()]);
  if (!pool) throw new ApiError(503, 'not_synced', 'The validated chain has no pool yet.');
  return describeFee(await draftDelegation(joining(pool.id, account), account));
};

export const joinPool: Handler = (request) => {
  const id = poolNamed(request.part('pool'));
  return send(request, (account) => {
    const intent = joining(id, account);
    if (account.spending.stake()?.pool !== id || intent.drep) return draftDelegation(intent, account);
    throw new ApiError(403, 'pool_already_joined', 'This wallet delegates to this pool already.');
  });
};

export const quitPool: Handler = (request) =>
  send(request, (account) => draftDelegation({ deregister: true }, account));

export const joinDRep: Handler = (request) => {
  const drep = drepNamed(request.part('drep'));
  return send(request, (account) => {
    if (account.spending.stake()?.drep !== drep) return draftDelegation({ drep }, account);
    throw new ApiError(403, 'same_vote', 'This wallet has delegated its vote so already.');
  });
};
