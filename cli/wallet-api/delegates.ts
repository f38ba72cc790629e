// /stake-pools and /dreps, from the ledger. A pool's metadata comes from the sources' names, if it has the ledger's hash.
import type { PoolName } from '../../workers/names';
import type { DRepRow } from '../../workers/protocol';
import { drepNamed } from './delegation';
import { ApiError } from './errors';
import type { Handler } from './request';
import { epochInfo, fractionOf, lovelace, percent, quantity } from './shapes';

/** Undefined unless it fits the specification, as cardano-wallet demands of it too. */
function metadataOf(pool: PoolName | undefined) {
  if (!pool || !/^.{3,5}$/u.test(pool.ticker) || pool.name === '' || !URL.canParse(pool.homepage)) return undefined;
  const { ticker, name, description, homepage } = pool;
  return { ticker, name, ...(description !== '' && { description }), homepage };
}

export const listPools: Handler = async ({ backend, query }) => {
  if (!/^\d+$/.test(query.get('stake') ?? '')) {
    throw new ApiError(400, 'query_param_missing', 'The query must have stake, a whole number of lovelace.');
  }
  const { client, names } = backend.wallets;
  const [pools, parameters] = await Promise.all([client.pools(), client.parameters(), names.refresh()]);
  return pools.map(({ id, saturation, blocks, cost, margin, pledge, retiring }) => ({
    id,
    metrics: {
      // A forecast that Perdix does not make.
      non_myopic_member_rewards: lovelace(0n),
      relative_stake: percent(saturation / Math.max(parameters.optimalPoolCount, 1)),
      saturation,
      produced_blocks: quantity(blocks.thisEpoch + blocks.lastEpoch, 'block'),
    },
    metadata: metadataOf(names.pool(id)),
    cost: lovelace(cost),
    margin: percent(fractionOf(margin)),
    pledge: lovelace(pledge),
    ...(retiring !== null && { retirement: epochInfo(retiring, parameters) }),
    flags: [],
  }));
};

/** Here alone the specification has a quantity as a string. */
const votingPower = (stake: bigint | string) => quantity(String(stake), 'lovelace');

const describeDRep = ({ id, hash, script, active, expiry, stake, deposit, anchor }: DRepRow) => ({
  id,
  credential: { type: script ? 'script_hash' : 'key_hash', hash },
  status: active ? 'active' : 'inactive',
  expiry_epoch: expiry,
  voting_power: votingPower(stake),
  deposit: lovelace(deposit),
  anchor: anchor && { url: anchor.url, data_hash: anchor.hash },
});

export const listDReps: Handler = async ({ backend }) => (await backend.wallets.client.dreps()).map(describeDRep);

export const readDRep: Handler = async ({ backend, part }) => {
  const wanted = drepNamed(part('drep'));
  const drep = (await backend.wallets.client.dreps()).find(({ id }) => id === wanted);
  if (drep) return describeDRep(drep);
  throw new ApiError(404, 'not_found', 'No such DRep is registered.');
};

export const summariseDReps: Handler = async ({ backend }) => {
  const dreps = await backend.wallets.client.dreps();
  const active = dreps.filter((drep) => drep.active).length;
  return {
    total_drep_stake: votingPower(dreps.reduce((sum, { stake }) => sum + BigInt(stake), 0n)),
    active_drep_count: active,
    inactive_drep_count: dreps.length - active,
    total_drep_count: dreps.length,
  };
};
