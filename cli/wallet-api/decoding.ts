// transactions-decode: what a transaction says, and which parts of it are the wallet's.
import type { OutputView, Stated, TransactionCheck } from '../../workers/protocol';
import { countWitnesses } from '../../workers/signer';
import type { Account } from '../../workers/wallet';
import { Unsupported } from './errors';
import { describeMetadata } from './metadata';
import { accountIn, type Handler } from './request';
import { describeScriptParts, describeWitness } from './script-view';
import { describeDeposits, describeWithPath } from './selection-view';
import { transactionIn } from './serialised';
import { lovelace, quantity, slotAt } from './shapes';
import { describeCertificates } from './transaction-view';

/** A stranger's input, and one that is spent, have only their place. */
function describeInputs(places: Stated['inputs'], known: OutputView[], account: Account) {
  return places.map(({ tx, index }) => {
    const own =
      account.outputs().get(`${tx}#${index}`) ?? known.find((it) => it.own && it.tx === tx && it.index === index);
    return { id: tx, index, ...(own && describeWithPath(own, account)) };
  });
}

function describeValidity({ validFrom, expiresSlot }: TransactionCheck, { parameters }: Account) {
  if (validFrom === null && expiresSlot === null) return undefined;
  return {
    invalid_before: quantity(validFrom === null ? 0 : Math.max(slotAt(validFrom, parameters), 0), 'slot'),
    invalid_hereafter: quantity(expiresSlot ?? 2n ** 64n - 1n, 'slot'),
  };
}

export const decodeTransaction: Handler = async (request) => {
  const [body, account] = [request.body(), await accountIn(request)];
  if (body.optional('decrypt_metadata')) throw new Unsupported('decrypt_metadata');
  const cbor = transactionIn(body);
  const check = await account.spending.check(cbor, { unsigned: true });
  const { stated } = check;
  const { mint, burn } = describeScriptParts(stated, check.mint);
  const { keys, bootstraps } = countWitnesses(cbor);
  return {
    id: check.id,
    fee: lovelace(check.fee),
    inputs: describeInputs(stated.inputs, check.inputs, account),
    outputs: check.outputs.map((output) => describeWithPath(output, account)),
    collateral: describeInputs(stated.collateral, check.collateral, account),
    collateral_outputs: check.collateralReturn ? [describeWithPath(check.collateralReturn, account)] : [],
    withdrawals: check.withdrawals.map((withdrawal) => ({
      stake_address: withdrawal.stakeAddress,
      amount: lovelace(withdrawal.lovelace),
      context: withdrawal.own ? 'ours' : undefined,
    })),
    mint,
    burn,
    certificates: describeCertificates(check.certificates, account),
    metadata: describeMetadata(check.metadata, 'detailed'),
    ...describeDeposits(check),
    script_validity: check.valid ? 'valid' : 'invalid',
    validity_interval: describeValidity(check, account),
    witness_count: {
      verification_key: keys,
      scripts: stated.scripts.flatMap(({ hash }) => describeWitness(hash, stated.scripts) ?? []),
      bootstrap: bootstraps,
    },
  };
};
