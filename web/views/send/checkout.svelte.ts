// One transaction on its way from an intent, through the user's review, to the network.
import { WalletError } from '../../../workers/wallet/errors';
import type { Draft, Intent, Signed } from '../../../workers/wallet/spending-api';
import { Action } from '../../state/action.svelte';
import { useAccount, useSession } from '../../state/context';
import { saveTransaction } from './files';

export interface Proposal {
  title: string;
  intent: Intent;
  draft: Draft;
}

export class Checkout {
  /** What is under review. New blocks do not change it: what was shown is what is signed. */
  proposal = $state.raw<Proposal | null>(null);
  /** Kept after a failure, so that trying again sends the same transaction and cannot pay twice. */
  signed = $state.raw<Signed | null>(null);
  /** Whether it has been sent or saved, and so is pending. */
  gone = $state(false);
  readonly drafting = new Action();
  readonly sending = new Action();

  readonly #account = useAccount();
  readonly #session = useSession();
  readonly #ongone: (() => void) | undefined;

  constructor(ongone?: () => void) {
    this.#ongone = ongone;
  }

  review(title: string, intent: Intent): Promise<void> {
    return this.drafting.run(async () => {
      const { spending, wallet } = this.#account.current;
      if (wallet.keys) void this.#session.wallets.api.vault.prepare();
      const draft = await spending.draft(intent);
      const { violation } = await spending.check(draft.cbor, { unsigned: true });
      if (violation) throw new WalletError('ruleBroken', `The network would refuse this: ${violation.message}`);
      this.sending.problem = null;
      this.proposal = { title, intent, draft };
    });
  }

  send(password: string, evenIfStale: boolean): Promise<void> {
    return this.sending.run(async () => {
      const { spending } = this.#account.current;
      this.signed ??= await spending.sign(this.proposal!.draft, password);
      await spending.send(this.signed.cbor, { sources: this.#session.profile.sources, evenIfStale });
      this.#leave();
    });
  }

  save(): Promise<void> {
    return this.sending.run(async () => {
      const { id, file } = await this.#account.current.spending.save(this.signed!.cbor);
      saveTransaction(id, file);
      this.#leave();
    });
  }

  close(): void {
    this.proposal = this.signed = null;
    this.gone = false;
  }

  #leave(): void {
    this.gone = true;
    this.#ongone?.();
  }
}
