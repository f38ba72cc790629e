// Offers the user to set collateral aside when a site finds none. The site is answered at once all the same, since many
// ask for collateral as they connect, whether or not they will need it.
import { API_ERROR, DappError, lacksCollateral } from '../../../workers/dapp';
import { canSign, COLLATERAL, type Account } from '../../../workers/wallet';
import type { Prompts, Request } from './prompts';

export class CollateralOffers {
  readonly #prompts: Prompts;
  /** Each site brings the offer up once for an account, until the browser restarts. */
  readonly #made = new Set<string>();

  constructor(prompts: Prompts) {
    this.#prompts = prompts;
  }

  /** Takes the arguments of `getCollateral`. */
  consider({ asker }: Pick<Request, 'asker'>, [param]: unknown[], account: Account): void {
    const [{ origin }, { wallet, info, spending }] = [asker, account];
    const name = `${origin} ${wallet.id}/${info.index}`;
    if (this.#made.has(name) || !canSign(wallet) || !lacksCollateral(account, param)) return;
    if (BigInt(spending.spendable().lovelace) <= COLLATERAL) return;
    this.#made.add(name);
    const question = { origin, method: 'getCollateral', wallet: wallet.id, account: info.index } as const;
    // The window outlives the site's page, which the user may well reload to try again.
    const gone = new AbortController().signal;
    const declined = new DappError(API_ERROR.refused, 'The user closed the offer.');
    this.#prompts.ask({ asker, gone, question, declined }).catch(() => {});
  }
}
