// Which outputs a transaction spends. The same outputs and intent always give the same choice.
import type { OwnOutput } from '../../protocol/account-types';
import type { ChainParameters } from '../../protocol/ledger-types';
import type { Amount } from '../../protocol/types';
import { WalletError } from '../../base/wallet-errors';
import { hasTokens } from '../holdings';
import { adaText } from '../typed-amount';
import { Funding, type Demand, type Plan } from './funding';
import { assetsSize, inputSize, KEY_WITNESS_SIZE } from './sizes';

/** Compares without parsing, which over many outputs would take most of the time. */
const compare = (left: Amount, right: Amount) => left.length - right.length || (left < right ? -1 : +(left > right));

/** The smallest that has enough, and the oldest of equals. */
function bestFit(
  coins: OwnOutput[],
  amountOf: (coin: OwnOutput) => Amount,
  needed: bigint,
  may: (coin: OwnOutput) => boolean,
) {
  const least = String(needed);
  let best: OwnOutput | undefined;
  for (const coin of coins) {
    const amount = amountOf(coin);
    if (compare(amount, least) >= 0 && (!best || compare(amount, amountOf(best)) < 0) && may(coin)) best = coin;
  }
  return best;
}

function tooLarge({ maxTxSize }: ChainParameters): WalletError {
  return new WalletError(
    'tooLarge',
    `This does not fit in one transaction of ${maxTxSize} bytes. Send it in parts, or first join your many small ` +
      'outputs by sending everything to yourself.',
  );
}

function notEnough(shortfall: bigint, { rest }: Plan): WalletError {
  const forChange = rest.some(hasTokens);
  const why = forChange ? 'the fee, and the ada that must stay with your other tokens' : 'the fee';
  return new WalletError('notEnoughMoney', `You need ${adaText(shortfall)} ada more for this, counting ${why}.`, {
    shortfall: String(shortfall),
  });
}

/** For each token: one output that has enough, or else the largest holdings until they do. */
function coverTokens(funding: Funding, coins: OwnOutput[]): void {
  const wanted = new Map(Object.entries(funding.spareTokens).map(([asset, spare]) => [asset, -BigInt(spare)]));
  if (wanted.size === 0) return;
  const holders = new Map([...wanted.keys()].map((asset) => [asset, [] as OwnOutput[]]));
  for (const coin of coins) for (const asset in coin.assets) holders.get(asset)?.push(coin);

  for (const [asset, holding] of holders) {
    const quantityIn = ({ assets }: OwnOutput) => assets[asset]!;
    const spent = holding.filter((coin) => funding.inputs.has(coin));
    let missing = spent.reduce((rest, coin) => rest - BigInt(quantityIn(coin)), wanted.get(asset)!);
    if (missing <= 0n) continue;
    const single = bestFit(holding, quantityIn, missing, (coin) => !funding.inputs.has(coin));
    for (const coin of single ? [single] : holding.sort((a, b) => compare(quantityIn(b), quantityIn(a)))) {
      if (missing <= 0n || funding.inputs.has(coin)) continue;
      funding.add(coin);
      missing -= BigInt(quantityIn(coin));
    }
    if (missing > 0n) {
      // shortfall.ts says how much of which token, since it knows the token's name and decimals.
      throw new WalletError('notEnoughMoney', 'Send less of it.', { asset, shortfall: String(missing) });
    }
  }
}

/** The inputs that are needed whatever the fee: those with the tokens to be paid, and those that are required. */
function baseFunding(demand: Demand, coins: OwnOutput[]): Funding {
  const funding = new Funding(demand);
  coverTokens(funding, coins);
  for (const coin of demand.required) funding.add(coin);
  return funding;
}

/**
 * By the ada that spending each would free, since its tokens take some into the change. Only one more than a transaction
 * has room for are kept, which spares most outputs the sorting.
 */
function richestFirst(coins: OwnOutput[], { coinsPerUtxoByte, minFeeA, maxTxSize }: ChainParameters): OwnOutput[] {
  const count = Math.floor(maxTxSize / inputSize({ index: 0 })) + 1;
  const perByte = BigInt(coinsPerUtxoByte) + BigInt(minFeeA);
  const ranked: { coin: OwnOutput; freed: Amount }[] = [];
  const trim = () => ranked.sort((a, b) => compare(b.freed, a.freed)).splice(count);
  let floor = '';
  for (const coin of coins) {
    if (compare(coin.lovelace, floor) <= 0) continue;
    const spare = BigInt(coin.lovelace) - (hasTokens(coin) ? perByte * BigInt(assetsSize(coin.assets)) : 0n);
    ranked.push({ coin, freed: spare > 0n ? String(spare) : '0' });
    if (ranked.length < 2 * count) continue;
    trim();
    floor = ranked.at(-1)!.freed;
  }
  trim();
  return ranked.map(({ coin }) => coin);
}

/** Few inputs: one plain output that is just enough, and before it as many of the richest as it takes. */
export function selectToPay(demand: Demand, coins: OwnOutput[]): Plan {
  const { parameters } = demand;
  const funding = baseFunding(demand, coins);
  const isPlainAndFree = (coin: OwnOutput) => !hasTokens(coin) && !funding.inputs.has(coin);
  const inputFee = BigInt(parameters.minFeeA) * BigInt(inputSize({ index: 0 }) + KEY_WITNESS_SIZE);
  let richest: Iterator<OwnOutput, undefined> | undefined;
  /** What will do if no further input makes the leftover large enough to keep. */
  let burning: Plan | undefined;

  let mayFit = true;
  for (;;) {
    const [plan, bare] = [funding.withRest(), funding.withoutRest()];
    if (funding.inputs.size > 0) {
      if (plan.shortfall === 0n && funding.fits(plan)) {
        const tidier = funding.withRest({ adaApart: true });
        return tidier.shortfall === 0n && funding.fits(tidier) ? tidier : plan;
      }
      if (plan.shortfall > 0n && bare?.shortfall === 0n && funding.fits(bare)) {
        if (bare.dust === 0n) return bare;
        burning ??= bare;
      }
    }
    if (!funding.fits(plan)) {
      if (burning) return burning;
      throw tooLarge(parameters);
    }

    const needed = plan.shortfall + inputFee;
    let next: OwnOutput | undefined = mayFit
      ? bestFit(coins, ({ lovelace }) => lovelace, needed, isPlainAndFree)
      : undefined;
    if (!next) {
      richest ??= richestFirst(coins, parameters).values();
      do next = richest.next().value;
      while (next && funding.inputs.has(next));
      // No plain output that is left has more than this one, which saves a search on most rounds.
      mayFit = next !== undefined && 2n * BigInt(next.lovelace) >= needed;
    }
    if (next) funding.add(next);
    else if (burning) return burning;
    else if (funding.inputs.size > 0 || plan.shortfall > 0n) throw notEnough(bare?.shortfall || plan.shortfall, plan);
    else throw new WalletError('notEnoughMoney', 'This account has no output to spend. Send it a little ada first.');
  }
}

/** All of them, or the richest that fit in one transaction. */
export function selectAll(demand: Demand, coins: OwnOutput[]): Plan {
  const { parameters } = demand;
  if (coins.length === 0)
    throw new WalletError('notEnoughMoney', 'This account has no output to spend. Send it a little ada first.');
  const needed = baseFunding(demand, coins);
  const others = richestFirst(coins, parameters).filter((coin) => !needed.inputs.has(coin));
  function planWith(count: number): Plan | undefined {
    const funding = new Funding(demand, [...needed.inputs, ...others.slice(0, count)]);
    const plan = funding.withRest();
    return funding.fits(plan) ? plan : undefined;
  }

  let [fitting, tooMany] = [0, others.length + 1];
  while (tooMany - fitting > 1) {
    const count = Math.ceil((fitting + tooMany) / 2);
    if (planWith(count)) fitting = count;
    else tooMany = count;
  }
  const plan = planWith(fitting);
  if (!plan || plan.inputs.length === 0 || (plan.shortfall > 0n && fitting < others.length)) throw tooLarge(parameters);
  if (plan.shortfall > 0n) throw notEnough(plan.shortfall, { ...plan, rest: [] });
  return plan;
}
