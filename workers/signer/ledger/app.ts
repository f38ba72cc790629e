// What Perdix asks of the Cardano app, whatever its version. The maker's library does it for 7, and app8.ts for 8.
import type {
  BIP32Path,
  ExtendedPublicKey,
  MessageData,
  ShowAddressRequest,
  SignTransactionRequest,
  Witness,
} from '@cardano-foundation/ledgerjs-hw-app-cardano';

export interface App {
  getExtendedPublicKeys(request: { paths: BIP32Path[] }): Promise<ExtendedPublicKey[]>;
  showAddress(request: ShowAddressRequest): Promise<void>;
  /** The request's `additionalWitnessPaths` must list every key that is to sign. */
  signTransaction(request: SignTransactionRequest): Promise<{ txHashHex: string; witnesses: Witness[] }>;
  signMessage(request: MessageData): Promise<{ signatureHex: string }>;
}
