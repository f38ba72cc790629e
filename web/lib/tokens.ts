// Assets as a list for the page.
import type { Assets } from '../../workers/types';
import { tokenName, type TokenName } from '../../workers/wallet/tokens';

export interface Token extends TokenName {
  /** `policyHex.nameHex`. */
  asset: string;
  policy: string;
  quantity: bigint;
}

/** In the order of their policies and names, which does not change as quantities do. */
export function tokensOf(assets: Assets): Token[] {
  return Object.entries(assets)
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([asset, quantity]) => {
      const [policy = '', name = ''] = asset.split('.');
      return { asset, policy, ...tokenName(name), quantity: BigInt(quantity) };
    });
}
