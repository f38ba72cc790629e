// What the rest of the product knows of Ledger devices. The code that talks to one is in ledger/.
import type { KeyPath } from '../protocol/account-types';

/** An open line to a device. Each of the maker's `@ledgerhq/hw-transport` classes is one. */
export interface LedgerTransport {
  /** Sends one APDU, and resolves with the answer and its two bytes of status. */
  exchange(apdu: Uint8Array): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** Opens the line. It is called for each use of the device, and the line is closed afterwards. */
export type ConnectLedger = () => Promise<LedgerTransport>;

/** An account whose secret keys are on a device, as its public keys describe it. */
export interface LedgerAccount {
  index: number;
  /** Of m/1852'/1815'/index', as `acct_xvk…`. */
  accountKey: string;
  network: { networkId: number; magic: number };
  pathOf(hash: string): KeyPath | undefined;
  /** 32 bytes of public key, and 32 of chain code. */
  extendedKey(path: KeyPath): Uint8Array;
}
