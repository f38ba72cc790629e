// What an intent does with the account's stake key.
import type { StakeState } from '../../protocol/account-types';
import { PerdixError } from '../../base/errors';
import type { Client } from '../../client/client-api';
import type { ChainParameters } from '../../protocol/ledger-types';
import { parseAddress, type Address } from '../address';
import { readDRepId, readPoolId, type DRep } from '../delegate-ids';
import { WalletError } from '../../base/wallet-errors';
import type { Intent } from '../spending-api';
import { adaText } from '../typed-amount';
import type { Governing } from './governing';

export interface Staking {
  account: Address;
  /** The pool's hash. */
  pool?: string;
  drep?: DRep;
  /** Each is present only if the key is registered, or deregistered. */
  deposit?: bigint;
  refund?: bigint;
  withdrawn: bigint;
}

/** From protocol 10, rewards can only be taken once the vote is delegated, and by an earlier transaction. */
export const needsDRep = ({ drep }: StakeState, { features }: ChainParameters) => features.withdrawalsNeedDRep && !drep;

async function knownPool(text: string, client: Client): Promise<string> {
  const { id, hash } = readPoolId(text);
  if ((await client.pools()).some((pool) => pool.id === id)) return hash;
  throw new WalletError(
    'noSuchPool',
    `The pool ${id} is not registered on this network, or has retired. Choose another.`,
    { id },
  );
}

async function knownDRep(text: string, client: Client, { features }: ChainParameters, own?: Governing): Promise<DRep> {
  if (!features.governance) throw new PerdixError('unsupported', 'This network has no DReps before the Conway era.');
  const drep = readDRepId(text);
  const registersIt = own?.certificate?.change === 'register' && drep.id === readDRepId(own.key).id;
  if (!drep.credential || registersIt) return drep;
  if (await client.drepRegistration(drep.credential.hash, { script: drep.credential.script })) return drep;
  throw new WalletError(
    'noSuchDRep',
    `The DRep ${drep.id} is not registered on this network. Choose another, or abstain.`,
    { id: drep.id },
  );
}

/** These deposits return to the reward balance. If the stake key is not registered on that day, the treasury gets them. */
async function checkNothingIsOwed({ address }: StakeState, client: Client): Promise<void> {
  const { pool, proposal } = await client.deposits(address);
  const owed = BigInt(pool) + BigInt(proposal);
  if (owed === 0n) return;
  const waits = [
    proposal !== '0' && 'the proposal has ended',
    pool !== '0' && 'the pool has retired or names another reward address',
  ];
  const message =
    `Deregistering would lose ${adaText(owed)} ada in deposits that are still to return to this stake key. ` +
    `Wait until ${waits.filter(Boolean).join(', and ')}.`;
  throw new WalletError('depositOwed', message, { pool, proposal });
}

function withdrawal(intent: Intent, stake: StakeState, parameters: ChainParameters): bigint {
  const rewards = BigInt(stake.rewardBalance);
  const demanded = intent.withdraw || intent.deregister;
  if (rewards === 0n) {
    if (intent.withdraw && !intent.deregister) throw new WalletError('noRewards', 'There are no rewards to withdraw.');
    return 0n;
  }
  if (!needsDRep(stake, parameters)) {
    return demanded || (intent.everythingTo !== undefined && intent.withdraw !== false) ? rewards : 0n;
  }
  if (!demanded) return 0n;
  throw new WalletError(
    'needsDRep',
    'The network pays out rewards only once your vote is delegated. First choose a DRep, or abstain.',
  );
}

/** `stake` is as the pending transactions will leave it. Undefined if the intent does not involve the stake key. */
export async function stakingOf(
  intent: Intent,
  stake: StakeState,
  parameters: ChainParameters,
  client: Client,
  governing?: Governing,
): Promise<Staking | undefined> {
  const delegates = intent.pool !== undefined || intent.drep !== undefined;
  if (intent.deregister && delegates)
    throw new PerdixError(
      'input',
      'A transaction cannot deregister and delegate. Leave out "deregister", or "pool" and "drep".',
    );
  if (intent.deregister && !stake.registered) {
    throw new WalletError(
      'notRegistered',
      'The stake key of this account is not registered, so there is nothing to deregister.',
    );
  }
  if (intent.deregister) await checkNothingIsOwed(stake, client);
  const withdrawn = withdrawal(intent, stake, parameters);
  if (!delegates && !intent.deregister && withdrawn === 0n) return undefined;
  return {
    account: parseAddress(stake.address),
    withdrawn,
    ...(intent.pool !== undefined && { pool: await knownPool(intent.pool, client) }),
    ...(intent.drep !== undefined && { drep: await knownDRep(intent.drep, client, parameters, governing) }),
    ...(delegates && !stake.registered && { deposit: BigInt(parameters.keyDeposit) }),
    ...(intent.deregister && { refund: BigInt(stake.deposit) }),
  };
}
