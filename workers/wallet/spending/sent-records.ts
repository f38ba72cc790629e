// What is stored of the transactions that an account has sent: one record for each account and network.
import * as v from 'valibot';
import type { OwnOutput } from '../../account-types';
import type { SourceOptions } from '../../client-api';
import type { TransactionCheck } from '../../ledger-types';
import type { OpenRecords } from '../../records/records';
import type { Amount } from '../../types';
import { parseAddress } from '../address';
import { Holdings } from '../holdings';
import { forgetScopes } from '../saved';
import type { Sent } from '../spending-api';
import type { Account } from '../wallet-api';
import type { Outlook } from './outlook';
import { placeOf, type Reading } from './reading';
import { without } from './without';

export interface SentEntry extends Sent {
  /** As `tx#index`. `own` came from a transaction that could be rolled back, and `old` did not. */
  spends: { place: string; whose: 'own' | 'old' | 'foreign' }[];
  /** Its outputs that are the account's. */
  makes: OwnOutput[];
  /** What its certificates do to the account's stake key, in order. */
  stakeChanges: { registered?: boolean; deposit?: Amount; pool?: string; drep?: string }[];
  /** Where it was sent, and so is offered again. Absent if it was only saved. */
  offerTo?: SourceOptions;
  /** The tip's height when it was seen to be no longer pending. */
  settledAt?: number;
}

interface SentRecord {
  version: 1;
  scope: string;
  /** Oldest first. */
  sent: SentEntry[];
}

const SENT = v.object({ scope: v.string(), sent: v.array(v.object({ id: v.string(), cbor: v.string() })) });

export const sentIn = (records: OpenRecords) => records<SentRecord>('payments', 1, SENT);

/** For a network whose name passes to another chain. */
export const forgetSentOn = (records: OpenRecords, network: string) =>
  forgetScopes(sentIn(records), (scope) => scope.endsWith(`/${network}`));

export function publicPart(entry: SentEntry): Sent {
  return without(entry, 'spends', 'makes', 'stakeChanges', 'offerTo', 'settledAt');
}

function stakeChangesOf({ certificates }: TransactionCheck, { registrations }: Reading, address: string | undefined) {
  return certificates.flatMap(({ subject, deposit, pool, drep }, at) => {
    const registered = registrations[at];
    const registration = registered !== undefined && { registered, deposit: registered ? deposit : '0' };
    return subject === address ? [{ ...registration, ...(pool && { pool }), ...(drep && { drep }) }] : [];
  });
}

/** A transaction that passed its check, as it concerns an account. */
export function entryOf(cbor: string, check: TransactionCheck, reading: Reading, account: Account, outlook: Outlook) {
  // One that admits that its scripts fail spends its collateral, and does nothing else.
  const { id, valid } = check;
  const inputs = valid ? check.inputs : check.collateral;
  const outputs = valid ? check.outputs : check.collateralReturn ? [check.collateralReturn] : [];
  const stakeAddress = valid ? account.stake?.address : undefined;

  const change = new Holdings();
  const spends = inputs.map((input): SentEntry['spends'][number] => {
    if (!outlook.output(placeOf(input))) return { place: placeOf(input), whose: 'foreign' };
    change.add(input, -1n);
    return {
      place: placeOf(input),
      whose: account.transaction(input.tx) || outlook.isPending(input) ? 'own' : 'old',
    };
  });
  const own = outputs.filter(({ address }) => account.owns(address));
  const makes = own.map(({ index, address, lovelace, assets }): OwnOutput => {
    const key = account.pathOf(parseAddress(address).payment!.hash);
    return { tx: id, index, address, lovelace, assets, ...(key && { key }), ...reading.extras[index] };
  });
  for (const output of makes) change.add(output);
  const withdrawn = check.withdrawals.find((withdrawal) => withdrawal.stakeAddress === stakeAddress)?.lovelace ?? '0';

  const { slot = 0, height = 0 } = account.parameters.tip ?? {};
  return {
    id,
    cbor,
    state: 'pending',
    sentAt: Date.now(),
    sentAfter: { slot, height },
    expiresSlot: reading.expiresSlot,
    expiresAt: check.expiresAt,
    takenBy: [],
    net: String(change.lovelace - BigInt(withdrawn)),
    assets: change.assets,
    fee: check.fee,
    withdrawn,
    certificates: check.certificates.filter(({ subject }) => subject === stakeAddress).map(({ action }) => action),
    recipients: [...new Set(outputs.filter((output) => !own.includes(output)).map(({ address }) => address))],
    spends,
    makes,
    stakeChanges: stakeChangesOf(check, reading, stakeAddress),
  } satisfies SentEntry;
}
