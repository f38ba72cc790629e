import type { DappError } from '../../../workers/dapp/errors';
import type { SignedTransaction } from '../../../workers/dapp/signed-lately';
import type { Account } from '../../../workers/wallet/wallet-api';

export interface PromptProps {
  origin: string;
  account: Account;
  /** The site's arguments, unchecked. */
  params: unknown[];
  /** What the site has had signed lately. */
  earlier: SignedTransaction[];
  onsettle: (outcome: { result: unknown } | { error: DappError }) => void;
}
