// The signer of an account whose keys are on a Ledger. It loads ledger/, with the maker's library, only when it is used.
import type { ConnectLedger, LedgerAccount } from './ledger-api';
import type { Signer } from './signer';

/** The maker's libraries expect Node's Buffer as a global, some of them while they load. */
export async function provideBuffer(): Promise<void> {
  globalThis.Buffer ??= (await import('buffer')).Buffer;
}

export const loadLedger = () => provideBuffer().then(() => import('./ledger/ledger'));

export const ledgerSigner = (account: LedgerAccount, connect: ConnectLedger): Signer => ({
  signTransaction: async (cbor, paths) => (await loadLedger()).signTransaction(account, connect, cbor, paths),
  signMessage: async (message, path) => (await loadLedger()).signMessage(account, connect, message, path),
});
