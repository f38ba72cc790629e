// Whether a false snapshot could make a transaction from elsewhere cost more than its check says
// (docs/reference/head-start.md). A signature covers only the places of a transaction's inputs. What they hold, and whose
// they are, comes from the ledger, and so do the deposits that a certificate does not state.
//
// The network accepts a transaction only if it balances. So if it balances here too, with deposits that are certain, the
// inputs from the snapshot really hold the sum that is shown. If all of them are counted as the account's, the account
// cannot lose more than is shown.
import { same } from '../../base/same';
import type { Client } from '../../client/client-api';
import type { TransactionCheck } from '../../protocol/ledger-types';
import type { OutputView } from '../../protocol/types';
import { transactionId } from '../../signer/transaction-bytes';
import { storedTransaction } from './evidence';
import { placeOf } from './places';

const contentOf = ({ address, lovelace, assets }: OutputView) => ({ address, lovelace, assets });

/**
 * The outputs that only the snapshot describes. Any other is described by the transaction that made it, whose id is
 * its hash. `unconfirmed` is the CBOR of the transactions that are in no block yet.
 */
async function fromSnapshot(outputs: OutputView[], unconfirmed: string[], client: Client): Promise<OutputView[]> {
  const waiting = new Map(unconfirmed.map((cbor) => [transactionId(cbor), cbor]));
  const described = new Map<string, OutputView>();
  for (const id of new Set(outputs.map(({ tx }) => tx))) {
    const cbor = waiting.get(id);
    const maker = await (cbor ? client.checkTransaction(cbor, { unsigned: true }) : storedTransaction(client, id));
    for (const made of maker && maker !== 'notKept' ? maker.outputs : []) described.set(placeOf(made), made);
  }
  return outputs.filter((output) => {
    const made = described.get(placeOf(output));
    return !made || !same(contentOf(made), contentOf(output));
  });
}

/** Registering the account's own stake key is harmless, since that deposit stays the account's. */
const movesDeposit = ({ registered, own, terms }: TransactionCheck['certificates'][number]) =>
  terms !== undefined || registered === false || (registered === true && !own);

/** For a check on a provisional store, with the account as its viewer. Undefined if its figures hold in any case. */
export async function unprovenPart(
  check: TransactionCheck,
  unconfirmed: string[],
  client: Client,
): Promise<string | undefined> {
  const { stated, certificates, violation } = check;
  if (check.inputs.length < stated.inputs.length || check.collateral.length < stated.collateral.length) {
    return 'It names an output that this device does not know. A false snapshot could leave out one of yours.';
  }
  if (certificates.some(movesDeposit)) {
    return 'It pays or frees a deposit. A false snapshot could misstate that, and hide what you give.';
  }
  const doubtful = await fromSnapshot([...check.inputs, ...check.collateral], unconfirmed, client);
  if (doubtful.some(({ own }) => !own)) {
    return 'It spends an output that only the snapshot says is not yours. If it is yours, you would give it away.';
  }
  if (doubtful.length > 0 && violation) {
    return 'It breaks a rule here. If the snapshot understates your outputs, the network would take it, with all they hold.';
  }
  if (stated.totalCollateral === undefined && check.collateral.some((output) => doubtful.includes(output))) {
    return 'It does not limit its collateral. If the snapshot understates that output, all that it holds is at risk.';
  }
}
