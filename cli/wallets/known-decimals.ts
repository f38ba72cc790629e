// The decimals under which the user has last seen or typed each token's amounts. An issuer or a registry can change
// them at any time, and the same `--token` would then send another amount.
import * as v from 'valibot';
import { recordsIn } from '../../workers/platform/node';
import type { Records } from '../../workers/records';
import type { TokenInfo } from '../../workers/wallet';

interface Saved {
  version: 1;
  decimals: number;
}

export class KnownDecimals {
  /** A record's name is the token's id. */
  readonly #table: Records<Saved>;

  /** `folder` is that of the wallets. */
  constructor(folder: string) {
    this.#table = recordsIn(folder)('decimals', 1, v.object({ decimals: v.number() }));
  }

  /** Undefined unless other decimals are known for it. The user's own setting is no surprise to the user. */
  async former({ asset, decimals, sources }: TokenInfo): Promise<number | undefined> {
    const known = (await this.#table.get(asset))?.decimals;
    return known === decimals || sources.decimals === 'user' ? undefined : known;
  }

  /** Records its decimals, unless some are known already. */
  async note({ asset, decimals }: TokenInfo): Promise<void> {
    if (decimals !== null) await this.#table.change(asset, (saved) => saved ?? { version: 1, decimals });
  }

  /** Call once the user has agreed to a payment under its present decimals. */
  async accept({ asset, decimals }: TokenInfo): Promise<void> {
    if (decimals !== null) await this.#table.change(asset, () => ({ version: 1, decimals }));
  }
}
