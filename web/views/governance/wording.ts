// What the page says of governance actions.
import type { ActionContent, GovernanceAction, VoteChoice } from '../../../workers/protocol';
import { formatAda, formatInteger } from '../../../workers/wallet';
import { sum } from '../../lib/amounts';
import { counted } from '../../lib/format';

/** By cardano-cli's names. */
export const PARAMETERS: Record<string, string> = {
  txFeePerByte: 'Fee for each byte, in lovelace',
  txFeeFixed: 'Fixed part of a fee, in lovelace',
  maxBlockBodySize: 'Largest block, in bytes',
  maxTxSize: 'Largest transaction, in bytes',
  maxBlockHeaderSize: 'Largest header, in bytes',
  stakeAddressDeposit: 'Deposit of a stake key, in lovelace',
  stakePoolDeposit: 'Deposit of a pool, in lovelace',
  poolRetireMaxEpoch: 'Longest notice of a pool’s retirement, in epochs',
  stakePoolTargetNum: 'Target number of pools (k)',
  poolPledgeInfluence: 'Influence of a pool’s pledge (a0)',
  monetaryExpansion: 'Share of the reserves paid out in an epoch',
  treasuryCut: 'The treasury’s share of rewards',
  minPoolCost: 'Least cost of a pool, in lovelace',
  utxoCostPerByte: 'Least lovelace for each byte of an output',
  costModels: 'Cost models of scripts',
  executionUnitPrices: 'Prices of a script’s memory and steps',
  maxTxExecutionUnits: 'Script budget of a transaction',
  maxBlockExecutionUnits: 'Script budget of a block',
  maxValueSize: 'Largest bundle of tokens, in bytes',
  collateralPercentage: 'Collateral, in per cent of the fee',
  maxCollateralInputs: 'Most collateral inputs',
  poolVotingThresholds: 'Voting thresholds of pools',
  dRepVotingThresholds: 'Voting thresholds of DReps',
  committeeMinSize: 'Smallest committee',
  committeeMaxTermLength: 'Longest term on the committee, in epochs',
  govActionLifetime: 'Lifetime of an action, in epochs',
  govActionDeposit: 'Deposit of a proposal, in lovelace',
  dRepDeposit: 'Deposit of a DRep, in lovelace',
  dRepActivity: 'Epochs until a silent DRep is inactive',
  minFeeRefScriptCostPerByte: 'Fee for each byte of a reference script, in lovelace',
};

/** A parameter's value, grouped in thousands if it is a whole number. */
export const valueText = (value: string) => (/^\d+$/.test(value) ? formatInteger(value) : value);

/** What the ledger would do. Unlike a title, the proposer has no say in these words. */
export function summaryOf(content: ActionContent): string {
  switch (content.type) {
    case 'parameterChange': {
      const [only, ...more] = content.changes;
      if (only && more.length === 0) return `Set “${PARAMETERS[only.name] ?? only.name}” to ${valueText(only.value)}`;
      return `Change ${counted(content.changes.length, 'protocol parameter')}`;
    }
    case 'hardFork':
      return `Move the network to protocol version ${content.major}.${content.minor}`;
    case 'treasuryWithdrawals': {
      const total = formatAda(sum(content.withdrawals.map(({ lovelace }) => lovelace)), { grouped: true });
      return `Pay ${total.replace(/\.0+$/, '')} ada from the treasury`;
    }
    case 'updateCommittee':
      return `Elect ${counted(content.added.length, 'member')} to the committee, and remove ${content.removed.length}`;
    case 'newConstitution':
      return 'Replace the constitution';
    case 'noConfidence':
      return 'Dismiss the constitutional committee';
    case 'info':
      return 'Record opinions, and change nothing on the chain';
  }
}

/** How a DRep has voted, or how a standing vote counts. Undefined if it has not voted. */
export function voteOf(drep: string, { votes, content }: GovernanceAction): VoteChoice | undefined {
  if (drep === 'alwaysAbstain') return 'abstain';
  if (drep === 'alwaysNoConfidence') return content.type === 'noConfidence' ? 'yes' : 'no';
  return votes?.find(({ voter }) => voter === drep)?.vote;
}
