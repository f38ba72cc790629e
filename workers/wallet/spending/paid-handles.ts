// A handle pays whoever holds it now. So it is resolved when a payment is drafted, and again before that is signed or sent.
import { inField, WalletError } from '../../base/wallet-errors';
import type { Draft, Intent } from '../spending-api';
import { isHandle } from '../tokens/handles';
import type { ResolvedHandle } from '../tokens/tokens-api';
import type { Account } from '../wallet-api';

export class PaidHandles {
  readonly #account: Account;
  /** By the id of a draft. */
  readonly #paid = new Map<string, ResolvedHandle[]>();

  constructor(account: Account) {
    this.#account = account;
  }

  /** Has `make` draft the intent with an address in place of each handle. */
  async draft(intent: Intent, make: (intent: Intent) => Promise<Draft>): Promise<Draft> {
    const handles: ResolvedHandle[] = [];
    const addressOf = async (text: string) => {
      if (!isHandle(text)) return text;
      const resolved = await this.#account.tokens.resolveHandle(text);
      handles.push(resolved);
      return resolved.address;
    };
    const payments = [];
    for (const [at, payment] of (intent.payments ?? []).entries()) {
      const title = intent.payments!.length > 1 ? `Payment ${at + 1}` : undefined;
      const address = await addressOf(payment.address).catch((error: unknown) =>
        inField(`payments[${at}]`, title, () => {
          throw error;
        }),
      );
      payments.push({ ...payment, address });
    }
    const everythingTo = intent.everythingTo && (await addressOf(intent.everythingTo));
    const drafted = await make({ ...intent, payments, everythingTo });
    // The same bytes may have been drafted with a handle before, and now with its address.
    this.#paid.delete(drafted.id);
    if (handles.length === 0) return drafted;
    this.#paid.set(drafted.id, handles);
    return { ...drafted, handles: structuredClone(handles) };
  }

  async expectUnmoved(id: string): Promise<void> {
    for (const { handle, address } of this.#paid.get(id) ?? []) {
      const now = await this.#account.tokens.resolveHandle(handle).catch((error: unknown) => {
        if (!(error instanceof WalletError && error.code === 'badHandle')) throw error;
      });
      if (now?.address === address) continue;
      const message = `${handle} has moved since this payment was prepared, so nothing was sent. Review the payment again.`;
      throw new WalletError('handleMoved', message, { handle });
    }
  }
}
