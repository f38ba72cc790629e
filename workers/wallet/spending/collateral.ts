// The small output that an account keeps aside, for sites to put at risk when they run scripts. Nothing is stored: the
// same outputs give the same choice on every device.
import type { OwnOutput } from '../../protocol/account-types';

/** What Perdix makes, which is also the most that CIP-30 lets a site ask for. */
export const COLLATERAL = 5_000_000n;
/** An output of this much or more is not kept aside, since the account would miss it. */
const TOO_MUCH_TO_KEEP = 10_000_000n;

/** It holds ada, and no token, datum or script. */
export function isPlain({ assets, cbor }: OwnOutput): boolean {
  for (const _ in assets) return false;
  return cbor === undefined;
}

/** The smallest that will do, and the oldest of equals. */
export function collateralAmong(coins: OwnOutput[]): OwnOutput | undefined {
  const digits = String(COLLATERAL).length;
  let [best, bound]: [OwnOutput | undefined, bigint] = [undefined, TOO_MUCH_TO_KEEP];
  for (const coin of coins) {
    // Most outputs are passed over without their amount being parsed.
    if (coin.lovelace.length !== digits || !isPlain(coin)) continue;
    const amount = BigInt(coin.lovelace);
    if (amount >= COLLATERAL && amount < bound) [best, bound] = [coin, amount];
  }
  return best;
}
