// What the ways of adding a wallet share.
import type { WalletInfo } from '../../../../workers/wallet/wallet-api';
import { links } from '../../../lib/route';

export function unusedName(wallets: WalletInfo[], stem: string): string {
  let name = stem;
  for (let number = 2; wallets.some((wallet) => wallet.name === name); number++) name = `${stem} ${number}`;
  return name;
}

/** In place of the form, so that Back does not lead to an empty one. */
export function enter(wallet: WalletInfo): void {
  location.replace(links.wallet({ wallet, info: wallet.accounts[0] ?? { index: 0 } }));
}
