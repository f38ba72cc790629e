// One transaction on its way from an intent, through the user's review, to the network.
import { WalletError } from '../../../workers/base';
import { checkSignable, refusalOf, type Draft, type Intent, type Signed, type Unlock } from '../../../workers/wallet';
import { Action } from '../../state/action.svelte';
import { useAccount, useSession } from '../../state/context';
import { saveTransaction } from './files';

export interface Proposal {
  title: string;
  intent: Intent;
  draft: Draft;
}

/** The form from which an intent came. */
export interface Origin {
  /** The payment has left the user's hands, so the form must not invite making it again. */
  clear(): void;
  /** It turned out not to have left. */
  restore(): void;
}

export class Checkout {
  /** What is under review. New blocks do not change it: what was shown is what is signed. */
  proposal = $state.raw<Proposal | null>(null);
  /** Kept after a failure, so that trying again sends the same transaction. */
  signed = $state.raw<Signed | null>(null);
  /** Whether it is on record. From then on the outbox follows it, whatever happens to this view. */
  gone = $state(false);
  readonly drafting = new Action();
  readonly sending = new Action();

  readonly #account = useAccount();
  readonly #session = useSession();
  #origin: Origin | undefined;

  review(title: string, intent: Intent, origin?: Origin): Promise<void> {
    return this.drafting.run(async () => {
      this.#origin = origin;
      await this.#propose(title, intent);
      this.sending.problem = null;
    });
  }

  /** Drafts what is under review again, as a separate payment or as a repeat of the earlier one. */
  setSeparate(again: boolean): Promise<void> {
    const { title, intent } = this.proposal!;
    return this.sending.run(() => this.#propose(title, { ...intent, again }));
  }

  /** Resolves once the transaction is on record, since the sources can take long to answer and decide nothing. */
  send(unlock: Unlock, evenIfStale: boolean): Promise<void> {
    return this.sending.run(async () => {
      const { spending } = this.#account.current;
      const [proposal, origin] = [this.proposal!, this.#origin];
      const { id, cbor } = (this.signed ??= await spending.sign(proposal.draft, unlock));
      const recorded = Promise.withResolvers<void>();
      const unsubscribe = this.#session.wallets.api.subscribe(() => {
        if (spending.sent().some((sent) => sent.id === id)) recorded.resolve();
      });
      const sent = spending.send(cbor, { sources: this.#session.profile.sources, evenIfStale });
      await Promise.race([sent, recorded.promise]).finally(unsubscribe);
      this.#leave();
      sent.catch((error: unknown) => this.#comeBack(proposal, origin, error));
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

  async #propose(title: string, intent: Intent): Promise<void> {
    const { spending, wallet } = this.#account.current;
    if (wallet.keys) void this.#session.wallets.api.vault.prepare();
    const draft = await spending.draft(intent);
    const { violation } = await spending.check(draft.cbor, { unsigned: true });
    if (violation) throw refusalOf(violation);
    await checkSignable(this.#account.current, draft.cbor, draft.signers);
    this.signed = null;
    this.proposal = { title, intent, draft };
  }

  #leave(): void {
    this.gone = true;
    this.#origin?.clear();
  }

  /** No source takes transactions. If the user has closed the dialog meanwhile, the form says so. */
  #comeBack(proposal: Proposal, origin: Origin | undefined, error: unknown): void {
    if (!(error instanceof WalletError && error.code === 'notTaken')) return;
    origin?.restore();
    const isOpen = this.proposal === proposal;
    if (isOpen) this.gone = false;
    (isOpen ? this.sending : this.drafting).fail(error);
  }
}
