// Accounts as the extension offers them, in one flat list.
import { canSign, isAccountKey, type AccountInfo, type WalletInfo } from '../../workers/wallet';

export interface Offered {
  wallet: WalletInfo;
  info: AccountInfo;
  title: string;
}

export function accountsOf(wallets: WalletInfo[]): Offered[] {
  return wallets.flatMap((wallet) =>
    wallet.accounts.map((info) => {
      const name = wallet.accounts.length > 1 ? `${wallet.name} · ${info.name}` : wallet.name;
      return { wallet, info, title: canSign(wallet) ? name : `${name} (watched)` };
    }),
  );
}

/** A site needs addresses to pay to, which a watched address cannot give. */
export const suitsSites = ({ info }: Offered) => isAccountKey(info.owner);
