// Spending from one account: drafting, signing, checking and sending (docs/spending.md).
import { hex } from '@scure/base';
import type { SourceOptions } from '../../client-api';
import { checkInputs } from '../../inputs/check';
import { SPENDING_INPUTS } from '../../inputs/spending';
import type { CheckOptions, TransactionCheck } from '../../ledger-types';
import type { Vault } from '../../vault/vault-api';
import { staleTipWarning } from '../../warnings';
import { loadCml } from '../cml';
import { WalletError } from '../errors';
import type { Spending } from '../spending-api';
import { draft } from './draft';
import { withWitnesses } from './encoding';
import { transactionFile } from './file';
import { offer } from './offer';
import { Outbox, type OutboxHost } from './outbox';
import { readTransaction } from './reading';
import { entryOf, publicPart, type SentEntry } from './sent-records';
import { Witnesses } from './witnesses';

export interface SpendingHost extends OutboxHost {
  vault: Vault;
}

export function createSpending(host: SpendingHost): Spending & { refresh(): Promise<boolean> } {
  const { account, client, vault } = host;
  const outbox = new Outbox(host);
  const find = (id: string) => outbox.sent.find((entry) => entry.id === id);

  function checkAfterPending(cbor: string, { after = [], unsigned }: CheckOptions = {}): Promise<TransactionCheck> {
    const pending = outbox.outlook.ready.map((entry) => entry.cbor);
    return client.checkTransaction(cbor, { after: [...pending, ...after], unsigned });
  }

  /** Checks a transaction and puts it on record, so that whatever happens to this tab next, its inputs stay held. */
  async function admit(given: string, offerTo?: SourceOptions): Promise<{ entry: SentEntry; before?: SentEntry }> {
    const cbor = given.toLowerCase();
    const reading = readTransaction(await loadCml(), cbor);
    const known = find(reading.id);
    if (known?.state === 'confirmed') return { entry: known, before: known };
    if (account.transaction(reading.id)) {
      throw new WalletError('ruleBroken', 'This transaction is already in the chain.', { rule: 'BadInputsUTxO' });
    }

    const check = await checkAfterPending(cbor);
    if (check.violation) {
      const { rule, message } = check.violation;
      throw new WalletError('ruleBroken', `The network would refuse this transaction (${rule}): ${message}`, { rule });
    }
    const entry = { ...entryOf(cbor, check, reading, account, outbox.outlook), ...(offerTo && { offerTo }) };
    const before = await outbox.add(entry);
    return { entry: find(entry.id) ?? entry, before };
  }

  return checkInputs(SPENDING_INPUTS, {
    available: () => outbox.outlook.available(),
    stake: () => outbox.outlook.stake(),
    sent() {
      const { blocked } = outbox.outlook;
      const shown = (entry: SentEntry) => ({
        ...publicPart(entry),
        ...(blocked.has(entry.id) && { blocked: blocked.get(entry.id) }),
      });
      return outbox.sent.map(shown).reverse();
    },
    forget: (id) => outbox.remove(id),

    async refresh() {
      const changed = await outbox.refresh();
      // Nothing waits for the sources. If what they say cannot be noted, the next offer brings it again.
      outbox.offerAgain().catch(() => {});
      return changed;
    },

    async draft(intent) {
      if (await outbox.refresh()) host.changed();
      return draft(intent, account, outbox.outlook, client);
    },

    async sign({ cbor }, password) {
      const { wallet, info, parameters } = account;
      if (!wallet.keys) throw new WalletError('noKeys', 'This wallet only watches. It has no keys with which to sign.');
      const cml = await loadCml();
      const { id, inputs, registrations, withdraws } = readTransaction(cml, cbor);
      const { outlook } = outbox;
      const witnesses = new Witnesses(withdraws || registrations.length > 0);
      for (const place of inputs) {
        const input = outlook.output(place);
        if (input) witnesses.add(input);
        else
          throw new WalletError('ruleBroken', 'An output that this draft spends is gone.', { rule: 'BadInputsUTxO' });
      }
      const request = { account: info.index, message: hex.decode(id), paths: witnesses.paths };
      const { signatures, passwordMs } = await vault.sign(wallet.id, password, request);
      return { id, cbor: withWitnesses(cml, cbor, witnesses, signatures, parameters.era), passwordMs };
    },

    async check(cbor, options) {
      await account.refresh();
      return checkAfterPending(cbor, options);
    },

    async send(cbor, { sources, sourceNames, evenIfStale }) {
      await account.refresh();
      const stale = staleTipWarning(account.parameters);
      if (stale && !evenIfStale) throw new WalletError('staleTip', stale);
      const offerTo = { sources: [...sources], ...(sourceNames && { sourceNames: [...sourceNames] }) };
      const { entry, before } = await admit(cbor, offerTo);
      if (entry.state === 'confirmed') return publicPart(entry);

      const { turnedDown, ...answer } = await offer(client, entry.cbor, offerTo);
      // After an earlier offer, a refusal may only mean that the source has it already.
      if (turnedDown && !before?.offerTo) {
        await (before ? outbox.keepAsSaved(entry.id) : outbox.remove(entry.id));
        throw new WalletError('notTaken', `No source took the transaction.\n${answer.trouble}`, {}, 'source');
      }
      // It may have left, so a failure to note the answer must not look like a failure to send.
      await outbox.note(entry.id, answer).catch(() => {});
      return publicPart(find(entry.id) ?? entry);
    },

    async save(cbor) {
      await account.refresh();
      const { entry } = await admit(cbor);
      return { ...publicPart(entry), file: transactionFile(entry.cbor, account.parameters.era) };
    },
  });
}
