// Signs a transaction that the user has reviewed.
import { hex } from '@scure/base';
import { byronPayload } from '../wallet/byron-address';
import type { Vault } from '../vault/vault-api';
import type { Account } from '../wallet/wallet-api';
import { assemble } from './assemble';
import { cannotSign, type TransactionReview } from './review';
import { addressBytes, cborHex } from './values';

const WITNESS_FIELDS = { keys: 0, bootstraps: 2 };

/** Native scripts may need only some of the keys that they name, so the ledger is asked whether ours were enough. */
async function checkScripts({ cbor, after }: TransactionReview, witnesses: string, account: Account): Promise<void> {
  const signed = await assemble(cbor, witnesses);
  const { violation } = await account.spending.check(signed.cbor, { after });
  if (violation?.rule !== 'ScriptWitnessNotValidatingUTXOW') return;
  throw cannotSign("The wallet's keys are not enough for a native script. Pass partialSign to get their signatures.");
}

/** Resolves with the CBOR of a witness set that has only the new signatures. With no signers it needs no password. */
export async function signTransaction(
  review: TransactionReview,
  { account, vault, password }: { account: Account; vault: Vault; password: string },
): Promise<string> {
  const { check, signers, partial } = review;
  const request = {
    account: account.info.index,
    message: hex.decode(check.id),
    paths: signers.map(({ path }) => path),
  };
  const { signatures = [] } = signers.length > 0 ? await vault.sign(account.wallet.id, password, request) : {};

  const byronAddresses = [...check.inputs, ...check.collateral].flatMap(
    ({ address }) => byronPayload(addressBytes(address)) ?? [],
  );
  const fields = new Map<number, Uint8Array[][]>();
  const add = (field: number, witness: Uint8Array[]) => fields.set(field, [...(fields.get(field) ?? []), witness]);
  signatures.forEach(({ publicKey, signature, chainCode }, at) => {
    const byron = byronAddresses.find(({ root }) => hex.encode(root) === signers[at]!.hash);
    if (byron) add(WITNESS_FIELDS.bootstraps, [publicKey, signature, chainCode, byron.attributes]);
    else add(WITNESS_FIELDS.keys, [publicKey, signature]);
  });

  const witnesses = cborHex(fields);
  if (!partial && check.signers.optional.some((hash) => !account.pathOf(hash))) {
    await checkScripts(review, witnesses, account);
  }
  return witnesses;
}
