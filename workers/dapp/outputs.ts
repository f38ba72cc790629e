// Which of the account's outputs a site is given.
import { hex } from '@scure/base';
import type { OwnOutput } from '../protocol/account-types';
import { Holdings } from '../wallet/holdings';
import { COLLATERAL, collateralAmong, isPlain } from '../wallet/spending/collateral';
import type { Account } from '../wallet/wallet-api';
import { invalidRequest } from './errors';
import { isAbsent, isHex } from './params';
import { isCoin, itemOf, type Value } from './values';

/** A site may put at risk all that it is given, so it never gets more than this. */
const MOST_AT_RISK = 20_000_000n;

/** All but the collateral, unless the others hold less ada than it does. A site could then do little without it. */
export function offered(outputs: OwnOutput[]): OwnOutput[] {
  const kept = collateralAmong(outputs);
  if (!kept) return outputs;
  const others = outputs.filter((output) => output !== kept);
  let lacking = BigInt(kept.lovelace);
  return others.some(({ lovelace }) => (lacking -= BigInt(lovelace)) <= 0n) ? others : outputs;
}

/** The largest first, so that few are needed. Null if all of them are too little. */
export function covering(outputs: OwnOutput[], wanted: Value): OwnOutput[] | null {
  const chosen = new Set<OwnOutput>();

  function cover(amountIn: (value: Value) => string | undefined): boolean {
    const holders = outputs.flatMap((output) => {
      const amount = amountIn(output);
      return amount === undefined ? [] : [{ output, amount: BigInt(amount) }];
    });
    let lacking = BigInt(amountIn(wanted)!);
    for (const { output, amount } of holders) if (chosen.has(output)) lacking -= amount;
    for (const { output, amount } of holders.sort((a, b) => Number(b.amount - a.amount))) {
      if (lacking <= 0n) break;
      if (!chosen.has(output)) lacking -= amount;
      chosen.add(output);
    }
    return lacking <= 0n;
  }

  const tokensCovered = Object.keys(wanted.assets).every((asset) => cover(({ assets }) => assets[asset]));
  return tokensCovered && cover(({ lovelace }) => lovelace) ? [...chosen] : null;
}

export function totalOf(values: Value[]): Value {
  const sum = values.reduce((sum, value) => sum.add(value), new Holdings());
  return { lovelace: String(sum.lovelace), assets: sum.assets };
}

/** CIP-30 calls the amount CBOR in one place, and a number or its digits in another. Sites send all three. */
function readCoin(param: unknown): bigint {
  const item = typeof param === 'string' && isHex(param) ? itemOf(hex.decode(param)) : param;
  if (isCoin(item)) return BigInt(item);
  if (typeof param === 'string' && /^\d{1,20}$/.test(param)) return BigInt(param);
  throw invalidRequest('The amount must be the CBOR of a coin, or a whole number of lovelace.');
}

/** Undefined if the site names no amount. */
function readWanted(param: unknown): bigint | undefined {
  const amount = typeof param === 'object' && param ? (param as { amount?: unknown }).amount : param;
  const wanted = isAbsent(amount) ? undefined : readCoin(amount);
  if (wanted && wanted > COLLATERAL) throw invalidRequest(`Collateral is limited to ${COLLATERAL} lovelace.`);
  return wanted;
}

/** The output that is kept aside. Without one, the smallest of ada alone that will do, or else a few small ones. */
function findCollateral(outputs: OwnOutput[], mostInputs: number, wanted = COLLATERAL): OwnOutput[] | undefined {
  const kept = collateralAmong(outputs);
  if (kept) return [kept];

  const small = outputs
    .filter((output) => isPlain(output) && BigInt(output.lovelace) <= MOST_AT_RISK)
    .sort((a, b) => Number(BigInt(a.lovelace) - BigInt(b.lovelace)));
  const single = small.find(({ lovelace }) => BigInt(lovelace) >= wanted);
  const chosen = single ? [single] : covering(small, { lovelace: String(wanted), assets: {} });
  return chosen?.length && chosen.length <= mostInputs ? chosen : undefined;
}

/** Whether `getCollateral` finds none for this argument. */
export const lacksCollateral = ({ spending, parameters }: Account, param: unknown) =>
  !findCollateral(spending.usable(), parameters.maxCollateralInputs, readWanted(param));

export function collateral(outputs: OwnOutput[], param: unknown, mostInputs: number): OwnOutput[] | null {
  const wanted = readWanted(param);
  const found = findCollateral(outputs, mostInputs, wanted);
  // Many sites call this without an amount as they connect, and would stop at an error.
  if (found || wanted === undefined) return found ?? null;
  throw invalidRequest(
    `No ${mostInputs} small outputs that hold only ada add up to ${wanted} lovelace. Set collateral aside in Perdix, under Outputs.`,
  );
}
