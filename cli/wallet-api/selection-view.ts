// A draft as cardano-wallet describes a coin selection, with the derivation paths that a client needs to sign it.
import type { OutputView, TransactionCheck } from '../../workers/protocol';
import { partsOf, type Account, type Draft } from '../../workers/wallet';
import { derivationPath } from './holdings';
import { toBase64 } from './serialised';
import { lovelace } from './shapes';
import { describeCertificates, describeOutput } from './transaction-view';

/** With its `derivation_path` if it is the account's. */
export function describeWithPath(output: Pick<OutputView, 'address' | 'lovelace' | 'assets'>, account: Account) {
  const hash = partsOf(output.address).payment?.hash;
  const key = hash && account.owns(output.address) ? account.pathOf(hash) : undefined;
  return {
    ...describeOutput(output),
    derivation_path: key && derivationPath(account, key.role, key.index, key.purpose),
  };
}

export function describeDeposits({ certificates }: TransactionCheck) {
  const amounts = (sign: bigint) => certificates.map(({ deposit }) => BigInt(deposit) * sign).filter((sum) => sum > 0n);
  return { deposits_taken: amounts(1n).map(lovelace), deposits_returned: amounts(-1n).map(lovelace) };
}

export async function describeSelection({ cbor, inputs, outputs }: Draft, account: Account) {
  const check = await account.spending.check(cbor, { unsigned: true });
  return {
    inputs: inputs.map((input) => ({ id: input.tx, index: input.index, ...describeWithPath(input, account) })),
    outputs: outputs.filter(({ change }) => !change).map(describeOutput),
    change: outputs.filter(({ change }) => change).map((output) => describeWithPath(output, account)),
    collateral: [],
    withdrawals: check.withdrawals.map((withdrawal) => ({
      stake_address: withdrawal.stakeAddress,
      derivation_path: derivationPath(account, 2, 0),
      amount: lovelace(withdrawal.lovelace),
    })),
    certificates: describeCertificates(check.certificates, account),
    ...describeDeposits(check),
    metadata: check.metadata && toBase64(check.metadata),
  };
}
