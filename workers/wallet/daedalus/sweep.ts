// Splits an old wallet's outputs among transactions that each pay all they spend to one address.
import { hex } from '@scure/base';
import { WalletError } from '../../base/wallet-errors';
import type { OwnOutput } from '../../protocol/account-types';
import type { ChainParameters } from '../../protocol/ledger-types';
import type { Address } from '../address';
import { hasTokens, Holdings } from '../holdings';
import { selectAll } from '../spending/coin-selection';
import { expiryOf, inLedgerOrder } from '../spending/draft';
import { encodeTransaction } from '../spending/encoding';
import type { Demand, Plan } from '../spending/funding';
import { inputSize } from '../spending/sizes';
import { Witnesses } from '../spending/witnesses';
import type { Sweep } from './daedalus-api';

/** Grouped by address, since one witness serves all of an address's outputs, and with the richest address first. */
function worthMoving(outputs: OwnOutput[], parameters: ChainParameters): OwnOutput[] {
  const feeFor = (size: number) => BigInt(parameters.minFeeA) * BigInt(size);
  const byAddress = new Map<string, { outputs: OwnOutput[]; gain: bigint }>();
  for (const output of outputs) {
    const gain = BigInt(output.lovelace) - feeFor(inputSize(output));
    if (gain <= 0n && !hasTokens(output)) continue;
    let group = byAddress.get(output.address);
    if (!group) {
      group = { outputs: [], gain: -feeFor(new Witnesses(false).add(output).size(parameters)) };
      byAddress.set(output.address, group);
    }
    group.outputs.push(output);
    group.gain += gain;
  }
  return [...byAddress.values()]
    .filter((group) => group.gain > 0n || group.outputs.some(hasTokens))
    .sort((a, b) => Number(b.gain - a.gain))
    .flatMap((group) => group.outputs);
}

/** Undefined if they cannot pay for a transaction. */
function planFor(demand: Demand, outputs: OwnOutput[]): Plan | undefined {
  try {
    return selectAll(demand, outputs);
  } catch (error) {
    if (error instanceof WalletError) return undefined;
    throw error;
  }
}

export function draftSweep(outputs: OwnOutput[], to: Address, parameters: ChainParameters): Sweep {
  const frame = {
    features: parameters.features,
    expiresSlot: expiryOf({}, parameters, false),
    staking: undefined,
    metadata: undefined,
  };
  const emptySize = encodeTransaction({ ...frame, inputs: [], outputs: [], fee: 0n }).bytes.length;
  const demand: Demand = {
    parameters,
    payments: [],
    required: [],
    restTo: to,
    credit: 0n,
    withStakeKey: false,
    emptySize,
  };
  // No transaction has room for more, and offering it no more keeps the work in proportion to the outputs.
  const mostInputs = Math.ceil(parameters.maxTxSize / inputSize({ index: 0 }));

  const [transactions, moved, left]: [Sweep['transactions'], Holdings, Holdings] = [[], new Holdings(), new Holdings()];
  let [waiting, fee, spent] = [worthMoving(outputs, parameters), 0n, 0];
  for (const output of outputs) left.add(output);
  while (waiting.length > 0) {
    const plan = planFor(demand, waiting.slice(0, mostInputs));
    if (!plan) break;
    const inputs = inLedgerOrder(plan.inputs);
    const { id, bytes } = encodeTransaction({ ...frame, inputs, outputs: plan.rest, fee: plan.fee });
    transactions.push({ id, cbor: hex.encode(bytes), inputs, fee: String(plan.fee) });
    for (const input of inputs) {
      moved.add(input);
      left.add(input, -1n);
    }
    [fee, spent] = [fee + plan.fee, spent + inputs.length];
    const taken = new Set(inputs);
    waiting = waiting.filter((output) => !taken.has(output));
  }
  if (transactions.length === 0) {
    throw new WalletError('notEnoughMoney', 'The old wallet holds too little to pay for moving it.');
  }
  return {
    to: to.address,
    transactions,
    lovelace: String(moved.lovelace - fee),
    assets: moved.assets,
    fee: String(fee),
    left: { outputs: outputs.length - spent, lovelace: String(left.lovelace) },
  };
}
