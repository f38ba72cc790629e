// Spending from one account: drafting, signing, checking and sending (docs/reference/spending.md).
import type { SourceOptions } from '../../sync/sync-api';
import { checkInputs } from '../../base/check-inputs';
import { SPENDING_INPUTS } from './inputs';
import { pathName, type Signer } from '../../signer/signer';
import { witnessSets } from '../../signer/witness-set';
import type { Vault } from '../../vault/vault-api';
import { staleTipWarning } from '../../client/warnings';
import { WalletError } from '../../base/wallet-errors';
import { Holdings } from '../holdings';
import { signerOf } from '../signer';
import type { Sent, Signed, Spending } from '../spending-api';
import { replaceWitnesses, transactionId } from '../../signer/transaction-bytes';
import { checkAmongSent, refusalOf } from './check';
import { collateralAmong } from './collateral';
import { draft } from './draft';
import { setOf } from './encoding';
import { entryOf, isListed, shown } from './entry';
import { transactionFile } from './file';
import { forfeitedBy } from './forfeit';
import { Frozen } from './frozen';
import { holdsInputs } from './machine';
import { Outbox, type OutboxHost } from './outbox';
import { PaidHandles } from './paid-handles';
import { placeOf } from './places';
import { mayPayTwice } from './repeats';
import type { SentEntry } from './sent-records';
import { spendableOf } from './spendable';
import { unprovenPart } from './unproven';
import { Witnesses } from './witnesses';

export interface SpendingHost extends OutboxHost {
  vault: Vault;
}

interface Admission {
  offerTo?: SourceOptions;
  again?: boolean;
  evenIfStale?: boolean;
}

export function createSpending(host: SpendingHost): Spending & { refresh(): Promise<boolean> } {
  const { account, client, vault } = host;
  const outbox = new Outbox(host);
  const frozen = new Frozen(host.records, host.scope);
  const usable = () => frozen.without(outbox.pendingState.available());
  /** The ids of the drafts that were meant as separate payments, so that sending them need not say so again. */
  const separate = new Set<string>();
  const handles = new PaidHandles(account);
  const find = (id: string) => outbox.sent.find((entry) => entry.id === id);
  const show = (entry: SentEntry): Sent => shown(find(entry.id) ?? entry, outbox.sent, outbox.pendingState);

  /** Checks a transaction that is not in the chain, and gives the entry that it would have. */
  async function examine(cbor: string, { again, evenIfStale }: Admission) {
    const stale = staleTipWarning(account.parameters);
    if (stale && !evenIfStale) throw new WalletError('staleTip', stale);
    const { check, repeated, paidAgain, pendingState } = await checkAmongSent(cbor, outbox.sent, account, client, {
      separate,
    });
    if (check.violation) throw refusalOf(check.violation);
    await handles.expectUnmoved(check.id);
    if (paidAgain[0] && !again && !separate.has(check.id)) throw mayPayTwice(paidAgain[0]);
    const entry: SentEntry = entryOf(cbor, check, account, pendingState);
    if (repeated.length > 0) entry.repeats = repeated.map(({ id }) => id);
    if (paidAgain.length > 0) entry.separate = true;
    return { entry, separateFrom: paidAgain.map(({ id }) => id) };
  }

  /** The entry of a transaction that is in the chain. Sending it again is no failure, if it is on the list. */
  function confirmed(id: string): SentEntry | undefined {
    const known = find(id);
    if (known?.state === 'confirmed' && !known.forgotten) return known;
    if (known?.state !== 'confirmed' && !account.transaction(id)) return undefined;
    throw new WalletError('ruleBroken', 'This transaction is already in the chain.', {
      rule: 'BadInputsUTxO',
      inChain: id,
    });
  }

  /** Puts a transaction on record, so that it is followed whatever happens to this tab next. */
  async function admit(given: string, admission: Admission): Promise<{ entry: SentEntry; before?: SentEntry }> {
    const cbor = given.toLowerCase();
    const id = transactionId(cbor);
    await account.refresh();
    const settled = confirmed(id);
    if (settled) return { entry: settled };

    const known = find(id);
    const before = known && holdsInputs(known) ? known : undefined;
    try {
      // A pending one may be with a source already, so no check of ours may call it unsent.
      const { entry, separateFrom } =
        before?.cbor === cbor ? { entry: before, separateFrom: [] } : await examine(cbor, admission);
      const { offerTo } = admission;
      await outbox.record({ type: 'admitted', entry: { ...entry, ...(offerTo && { offerTo }) }, separateFrom });
      return { entry: find(id) ?? entry, before };
    } catch (error) {
      // A block that came during the check may hold this very transaction.
      await account.refresh();
      const entry = confirmed(id);
      if (entry) return { entry };
      throw error;
    }
  }

  async function signWith(signer: Signer, cbor: string): Promise<Signed> {
    const { id, stated, signers } = await client.checkTransaction(cbor, { unsigned: true });
    await handles.expectUnmoved(id);
    const { pendingState } = outbox;
    const witnesses = new Witnesses(false);
    for (const hash of signers.required) {
      // Certificates, withdrawals and votes name the stake key and the DRep key. The inputs decide the payment keys.
      const path = account.pathOf(hash);
      if (path && path.role >= 2) witnesses.keys.set(pathName(path), path);
    }
    for (const place of stated.inputs.map(placeOf)) {
      const input = pendingState.output(place);
      if (!input) {
        throw new WalletError('ruleBroken', 'An output that this draft spends is gone.', { rule: 'BadInputsUTxO' });
      }
      witnesses.add(input);
    }
    const asSet = (list: unknown[]) => setOf(list, account.parameters.features);
    const [set] = await witnessSets(signer, [{ cbor, wanted: witnesses.wanted }], asSet);
    return { id, cbor: replaceWitnesses(cbor, set!) };
  }

  const spending: Spending & { refresh(): Promise<boolean> } = {
    available: () => outbox.pendingState.available(),
    usable,
    collateral: () => collateralAmong(usable()) ?? null,
    frozen: () => frozen.places,
    stake: () => outbox.pendingState.stake(),
    refresh: async () => (await Promise.all([outbox.refresh(), frozen.refresh()])).includes(true),
    forget: (id) => outbox.record({ type: 'forgotten', id }),

    spendable() {
      const hasFrozen = frozen.places.size > 0 || frozen.fault;
      const held = hasFrozen ? usable().reduce((sum, coin) => sum.add(coin), new Holdings()) : undefined;
      return spendableOf(held ?? outbox.pendingState.holdings(), account.parameters);
    },

    async setFrozen(outputs, isFrozen) {
      const unknown = isFrozen && outputs.find((place) => !outbox.pendingState.output(place));
      if (unknown) throw new WalletError('badInput', `The output ${unknown} is spent, or is not this account’s.`);
      await frozen.set(outputs, isFrozen);
      host.changed();
    },

    sent() {
      const { sent, pendingState } = outbox;
      return sent.flatMap((entry) => (isListed(entry) ? [shown(entry, sent, pendingState)] : [])).reverse();
    },

    async draft(intent) {
      if (await spending.refresh()) host.changed();
      const fault = outbox.fault ?? frozen.fault;
      if (fault) throw fault;
      const drafted = await handles.draft(intent, (resolved) =>
        draft(resolved, account, { sent: outbox.sent, frozen }, client),
      );
      // What is left of an account that is sent in parts can be the same amount twice.
      const sendsTheRest = intent.everythingTo !== undefined && drafted.repeats.length === 0;
      if (intent.again || sendsTheRest) separate.add(drafted.id);
      // The same bytes may have been drafted as a separate payment a moment ago.
      else separate.delete(drafted.id);
      return drafted;
    },

    async sign({ cbor }, unlock) {
      const signer = signerOf(account, vault, unlock);
      return { ...(await signWith(signer, cbor)), passwordMs: signer.passwordMs ?? 0 };
    },

    async check(cbor, options) {
      await account.refresh();
      const { provisional } = account;
      const { check, paidAgain, pendingState } = await checkAmongSent(cbor, outbox.sent, account, client, {
        ...options,
        separate,
      });
      const forfeited = await forfeitedBy(check, account.stake?.address, client);
      const unconfirmed = [
        ...pendingState.ready.map((entry) => entry.cbor),
        ...(options?.after ?? []),
        ...(options?.afterUnsigned ?? []),
      ];
      const unproven = provisional && (await unprovenPart(check, unconfirmed, client));
      return {
        ...check,
        paysAgain: paidAgain.map(({ id }) => id),
        forfeited,
        frozen: [...check.inputs, ...check.collateral].map(placeOf).filter((place) => frozen.places.has(place)),
        ...(unproven && { unproven }),
      };
    },

    async send(cbor, { sources, sourceNames, evenIfStale, again }) {
      const offerTo = { sources, ...(sourceNames && { sourceNames }) };
      const { entry, before } = await admit(cbor, { offerTo, evenIfStale, again });
      if (entry.state === 'confirmed') return show(entry);
      const { mayHaveLeft, trouble } = await outbox.offer(entry, offerTo);
      if (mayHaveLeft || before?.offerTo) return show(entry);
      await outbox.record({ type: 'withheld', id: entry.id, wasSaved: before !== undefined });
      throw new WalletError('notTaken', `No source took the transaction.\n${trouble}`, {}, 'source');
    },

    async save(cbor, { again } = {}) {
      const { entry } = await admit(cbor, { again, evenIfStale: true });
      return { ...show(entry), file: transactionFile(entry.cbor, account.parameters.era) };
    },
  };
  return checkInputs(SPENDING_INPUTS, spending);
}
