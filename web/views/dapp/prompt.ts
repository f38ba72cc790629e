import type { DappError } from '../../../workers/dapp/errors';
import type { Account } from '../../../workers/wallet/wallet-api';

export interface PromptProps {
  origin: string;
  account: Account;
  /** The site's arguments, unchecked. */
  params: unknown[];
  onsettle: (outcome: { result: unknown } | { error: DappError }) => void;
}
