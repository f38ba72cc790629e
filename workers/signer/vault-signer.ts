// The signer of an account whose keys are in the vault. No other signer knows of a password.
import { hex } from '@scure/base';
import type { Signature, SignRequest, Vault } from '../vault/vault-api';
import { transactionId } from './transaction-bytes';
import { bytesToSign } from './cose';
import type { Signer } from './signer';

export interface VaultSigner extends Signer {
  /** How long the password's hash took for the last signature. */
  passwordMs: number;
}

/** Which of the vault's wallets, and which of its accounts. */
interface VaultAccount {
  wallet: { id: string };
  info: { index: number };
}

export function vaultSigner(vault: Vault, { wallet, info }: VaultAccount, password: string): VaultSigner {
  async function sign(messages: Omit<SignRequest, 'account'>[]): Promise<Signature[][]> {
    const requests = messages.map((message) => ({ ...message, account: info.index }));
    const { signatures, passwordMs } = await vault.signAll(wallet.id, password, requests);
    signer.passwordMs = passwordMs;
    return signatures;
  }

  const signer: VaultSigner = {
    passwordMs: 0,
    signTransactions: async (transactions) =>
      sign(transactions.map(({ cbor, paths }) => ({ message: hex.decode(transactionId(cbor)), paths }))),
    signMessage: async (message, path) => (await sign([{ message: bytesToSign(message), paths: [path] }]))[0]![0]!,
  };
  return signer;
}
