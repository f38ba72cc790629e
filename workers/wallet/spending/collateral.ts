// The small output that an account keeps aside, for sites to put at risk when they run scripts. Nothing is stored: the
// same outputs give the same choice on every device.
import type { OwnOutput } from '../../protocol/account-types';
import { hasTokens } from '../holdings';

/** What Perdix makes, which is also the most that CIP-30 lets a site ask for. */
export const COLLATERAL = 5_000_000n;
/** Amounts with as many digits compare as text. One with more, 10 ada or above, is too much to keep aside. */
const LEAST = String(COLLATERAL);

/** It holds ada, and no token, datum or script. */
export const isPlain = (output: OwnOutput) => output.cbor === undefined && !hasTokens(output);

/** The smallest that will do, and the oldest of equals. */
export function collateralAmong(coins: OwnOutput[]): OwnOutput | undefined {
  let best: OwnOutput | undefined;
  for (const coin of coins) {
    const { lovelace } = coin;
    if (lovelace.length !== LEAST.length || lovelace < LEAST || (best && lovelace >= best.lovelace)) continue;
    if (isPlain(coin)) best = coin;
  }
  return best;
}
