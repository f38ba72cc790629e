// A transaction as cardano-wallet describes it, from the chain or from those that a wallet has sent.
import type { AccountTransaction, OutputView, TransactionCheck, TransactionContents } from '../../workers/protocol';
import type { Account, Sent } from '../../workers/wallet';
import { derivationPath } from './holdings';
import { describeMetadata } from './metadata';
import { describeScriptParts } from './script-view';
import { assetList, blockReference, lovelace, quantity, slotReference } from './shapes';

export type MetadataSchema = Parameters<typeof describeMetadata>[1];

const BEFORE_PLUTUS = ['Byron', 'Shelley', 'Allegra', 'Mary'];

/** `net` is the change to outputs and rewards together, so a withdrawal is no income. */
const describeNet = (net: bigint) => ({
  amount: lovelace(net < 0n ? -net : net),
  direction: net < 0n ? 'outgoing' : 'incoming',
});

export const describeOutput = (output: Pick<OutputView, 'address' | 'lovelace' | 'assets'>) => ({
  address: output.address,
  amount: lovelace(output.lovelace),
  assets: assetList(output.assets),
});

const describeInputs = ({ inputs, unknownInputs = [] }: TransactionContents | TransactionCheck) => [
  ...inputs.map((input) => ({ id: input.tx, index: input.index, ...describeOutput(input) })),
  ...unknownInputs.map(({ tx, index }) => ({ id: tx, index })),
];

/** The specification has no certificate for a vote, and those of pools need more than the engine's view has. */
export function describeCertificates(certificates: TransactionContents['certificates'], account: Account) {
  return certificates.flatMap(({ action, subject, pool }) => {
    const entry = (type: string, more = {}) =>
      subject === account.stake?.address
        ? { certificate_type: type, reward_account_path: derivationPath(account, 2, 0), ...more }
        : { certificate_type: `${type}_external`, reward_account: subject, ...more };
    return [
      ...(action === 'Register stake' || action === 'Register and delegate' ? [entry('register_reward_account')] : []),
      ...(pool ? [entry('join_pool', { pool })] : []),
      ...(action === 'Deregister stake' ? [entry('quit_pool')] : []),
    ];
  });
}

function describeContents(contents: TransactionContents | TransactionCheck, account: Account, schema: MetadataSchema) {
  return {
    id: contents.id,
    fee: lovelace(contents.fee ?? 0n),
    inputs: describeInputs(contents),
    outputs: contents.outputs.map(describeOutput),
    withdrawals: contents.withdrawals.map((it) => ({ stake_address: it.stakeAddress, amount: lovelace(it.lovelace) })),
    certificates: describeCertificates(contents.certificates, account),
    metadata: describeMetadata(contents.metadata, schema),
  };
}

export function describeSettled(
  own: AccountTransaction,
  whole: TransactionContents,
  account: Account,
  schema: MetadataSchema,
) {
  const { parameters } = account;
  const contents = describeContents(whole, account, schema);
  const { validFromSlot = 0, expiresSlot } = whole;
  return {
    ...contents,
    ...describeScriptParts(whole.stated, whole.mint, whole.withoutWitnesses),
    // Not in the specification, which has no way to say that a policy's script is unknown.
    ...(whole.withoutWitnesses && { without_witnesses: true }),
    ...describeNet(BigInt(own.lovelace) - BigInt(own.withdrawn)),
    deposit_taken: lovelace(own.deposit),
    deposit_returned: lovelace(own.refund),
    status: 'in_ledger',
    inserted_at: blockReference(own, parameters),
    depth: quantity(whole.confirmations - 1, 'block'),
    script_validity: BEFORE_PLUTUS.includes(whole.era) ? null : whole.valid ? 'valid' : 'invalid',
    // A failed script spends and makes only these.
    ...(!whole.valid && {
      inputs: [],
      outputs: [],
      collateral: contents.inputs,
      collateral_outputs: contents.outputs,
    }),
    ...(expiresSlot !== undefined && {
      validity_interval: {
        invalid_before: quantity(validFromSlot, 'slot'),
        invalid_hereafter: quantity(expiresSlot, 'slot'),
      },
    }),
  };
}

/** One that lost an input can no more enter a block than one whose time is up, and is `expired` too. */
export function describeSent(sent: Sent, check: TransactionCheck, account: Account, schema: MetadataSchema) {
  const { parameters } = account;
  return {
    ...describeContents(check, account, schema),
    ...describeScriptParts(check.stated, check.mint),
    ...describeNet(BigInt(sent.net)),
    deposit_taken: lovelace(check.deposits),
    deposit_returned: lovelace(check.refunds),
    status: sent.state === 'expired' || sent.state === 'superseded' ? 'expired' : 'pending',
    // Not in the specification. Without it, a client would take `expired` as a reason to pay again.
    ...(sent.paidBy && { paid_by: sent.paidBy }),
    pending_since: blockReference(sent.sentAfter, parameters),
    ...(sent.expiresSlot !== null && { expires_at: slotReference(sent.expiresSlot, parameters) }),
    script_validity: null,
  };
}
