// The arithmetic of one transaction while inputs are added to it: its size, its fee, and what is left over.
import type { OwnOutput } from '../../protocol/account-types';
import type { ChainParameters } from '../../protocol/ledger-types';
import type { Assets } from '../../protocol/types';
import { Holdings } from '../holdings';
import { leastOutputs, lovelaceIn, sizeOf, toppedUp, type Output, type Payee } from './outputs';
import { headSize, inputSize, minimumFee } from './sizes';
import { Witnesses } from './witnesses';

/** All of a transaction that does not depend on its inputs. */
export interface Demand {
  parameters: ChainParameters;
  payments: Output[];
  /** Outputs that it must spend, whatever else it needs. */
  required: OwnOutput[];
  /** Who gets what is left. */
  restTo: Payee;
  /** Withdrawals and refunds, less deposits. */
  credit: bigint;
  withStakeKey: boolean;
  withDRepKey?: boolean;
  /** Its size with no inputs, outputs or witnesses, and a fee of 0. */
  emptySize: number;
}

export interface Plan {
  inputs: OwnOutput[];
  rest: Output[];
  fee: bigint;
  /** The part of the fee that is only there because no output may be so small. */
  dust: bigint;
  /** Signed. */
  size: number;
  /** How much ada is missing. Unless it is 0, the plan cannot be carried out. */
  shortfall: bigint;
}

/** Ledger-wide from Conway, and not a parameter. */
const MAX_SCRIPTS_SIZE = 200 * 1024;

export class Funding {
  readonly inputs = new Set<OwnOutput>();
  readonly #demand: Demand;
  /** The inputs and the credit, less the payments. */
  readonly #surplus = new Holdings();
  readonly #witnesses: Witnesses;
  #itemsSize = 0;
  #scriptsSize = 0;
  /** Kept until an input brings more tokens. */
  #leastRest: Output[] | undefined;

  constructor(demand: Demand, inputs: Iterable<OwnOutput> = []) {
    this.#demand = demand;
    this.#witnesses = new Witnesses(demand.withStakeKey, demand.withDRepKey);
    this.#surplus.lovelace = demand.credit;
    for (const payment of demand.payments) {
      this.#surplus.add({ lovelace: String(payment.lovelace), assets: payment.assets }, -1n);
      this.#itemsSize += sizeOf(payment);
    }
    for (const input of inputs) this.add(input);
  }

  add(input: OwnOutput): void {
    if (this.inputs.has(input)) return;
    this.inputs.add(input);
    this.#surplus.add(input);
    this.#witnesses.add(input);
    this.#itemsSize += inputSize(input);
    this.#scriptsSize += input.scriptSize ?? 0;
    if (Object.keys(input.assets).length > 0) this.#leastRest = undefined;
  }

  /** Negative where the payments need more than the inputs have. */
  get spareTokens(): Assets {
    return this.#surplus.assets;
  }

  fits({ size }: Plan): boolean {
    const { maxTxSize, features } = this.#demand.parameters;
    return size <= maxTxSize && (!features.referenceScriptCosts || this.#scriptsSize <= MAX_SCRIPTS_SIZE);
  }

  /** The rest in as few outputs as it takes, or with `adaApart`, its spare ada in one more that has no tokens. */
  withRest({ adaApart = false } = {}): Plan {
    const { restTo, parameters } = this.#demand;
    const least = (this.#leastRest ??= leastOutputs(restTo, this.spareTokens, parameters));
    const apart = adaApart && Object.keys(least[0]!.assets).length > 0 ? leastOutputs(restTo, {}, parameters) : [];
    const outputs = [...least, ...apart];
    const spare = this.#surplus.lovelace - lovelaceIn(outputs);

    // The digits of the fee and of the rest take room. The fee rises from below, and settles within a few rounds.
    for (let fee = minimumFee(this.#size(outputs, 0n), this.#scriptsSize, parameters); ;) {
      const rest = toppedUp(outputs, spare > fee ? spare - fee : 0n);
      const size = this.#size(rest, fee);
      const needed = minimumFee(size, this.#scriptsSize, parameters);
      if (needed <= fee) return this.#plan({ rest, fee, size, dust: 0n, shortfall: fee > spare ? fee - spare : 0n });
      fee = needed;
    }
  }

  /** With all that is left over as the fee. Undefined if tokens are left over. */
  withoutRest(): Plan | undefined {
    if (Object.keys(this.spareTokens).length > 0) return undefined;
    const fee = this.#surplus.lovelace;
    const size = this.#size([], fee < 0x1_0000n ? 0x1_0000n : fee);
    const over = fee - minimumFee(size, this.#scriptsSize, this.#demand.parameters);
    return this.#plan({ rest: [], fee, size, dust: over > 0n ? over : 0n, shortfall: over < 0n ? -over : 0n });
  }

  #plan(figures: Omit<Plan, 'inputs'>): Plan {
    return { inputs: [...this.inputs], ...figures };
  }

  #size(rest: Output[], fee: bigint): number {
    const { emptySize, payments, parameters } = this.#demand;
    const heads = headSize(this.inputs.size) + headSize(payments.length + rest.length) + headSize(fee);
    const items = rest.reduce((sum, output) => sum + sizeOf(output), this.#itemsSize);
    return emptySize - 3 * headSize(0) + heads + items + this.#witnesses.size(parameters);
  }
}
