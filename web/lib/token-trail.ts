// What an account has to do with one token, or with the tokens of one policy.
import type { Assets } from '../../workers/protocol';
import { fingerprint, type Account, type Row } from '../../workers/wallet';

/** `sought` is a policy, `policyHex.nameHex`, or a fingerprint. */
const isNamed = (sought: string, asset: string) =>
  sought.startsWith('asset1') ? fingerprint(asset) === sought : asset === sought || asset.startsWith(`${sought}.`);

export const assetsNamed = (sought: string, assets: Assets): Assets =>
  Object.fromEntries(Object.entries(assets).filter(([asset]) => isNamed(sought, asset)));

/** Newest first. */
export function rowsMoving(sought: string, account: Account): Row[] {
  const history = account.history();
  return [...history.moving(history.assets().filter((asset) => isNamed(sought, asset)))];
}
