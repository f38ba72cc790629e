// What the prompts for a site's signatures share.
import { DappError, type Keys, type SignedTransaction } from '../../../workers/dapp';
import { signerOf, type Account, type Unlock, type Wallets } from '../../../workers/wallet';

export interface PromptProps {
  origin: string;
  account: Account;
  /** The site's arguments, unchecked. */
  params: unknown[];
  /** What the site has had signed lately. */
  earlier: SignedTransaction[];
  onsettle: (outcome: { result: unknown } | { error: DappError }) => void;
}

/** Signs, and answers the site. A failure that is not for the site, such as a wrong password, leaves the prompt open. */
export async function signFor(
  { account, onsettle }: Pick<PromptProps, 'account' | 'onsettle'>,
  { vault }: Wallets,
  unlock: Unlock,
  sign: (keys: Keys) => Promise<unknown>,
): Promise<void> {
  try {
    onsettle({ result: await sign({ account, signer: signerOf(account, vault, unlock) }) });
  } catch (error) {
    if (!(error instanceof DappError)) throw error;
    onsettle({ error });
  }
}
