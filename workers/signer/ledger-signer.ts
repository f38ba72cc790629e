// The signer of an account whose keys are on a Ledger. It loads ledger/, with the maker's library, only when it is used.
import type { Signature } from '../vault/vault-api';
import type { ConnectLedger, LedgerAccount } from './ledger-api';
import type { Signer } from './signer';

/** The maker's libraries expect Node's Buffer as a global, some of them while they load. */
export async function provideBuffer(): Promise<void> {
  globalThis.Buffer ??= (await import('buffer')).Buffer;
}

export const loadLedger = () => provideBuffer().then(() => import('./ledger/ledger'));

export const ledgerSigner = (account: LedgerAccount, connect: ConnectLedger): Signer => ({
  async signTransactions(transactions) {
    const [{ signTransaction }, signatures] = [await loadLedger(), [] as Signature[][]];
    for (const { cbor, paths } of transactions) signatures.push(await signTransaction(account, connect, cbor, paths));
    return signatures;
  },
  signMessage: async (message, path) => (await loadLedger()).signMessage(account, connect, message, path),
});
