// transactions-sign, transactions-submit and proxy/transactions: for a transaction that the client gives.
import { hex } from '@scure/base';
import { addSignatures } from '../../workers/dapp';
import { submitAny, submitFrom, type Submission } from '../wallets/submit';
import { badRequest, hasCode } from './errors';
import { accountIn, type Handler } from './request';
import { encoderIn, transactionIn } from './serialised';

export const signGiven: Handler = async (request) => {
  const [body, account] = [request.body().only('passphrase', 'transaction', 'encoding'), await accountIn(request)];
  const [cbor, encode, passphrase] = [transactionIn(body), encoderIn(body), body.get('passphrase').text()];
  return { transaction: encode(await addSignatures(request.backend.wallets, account, cbor, passphrase)) };
};

/** The client made this transaction, so a rule that it breaks is the request's fault. */
async function idOf(submission: Promise<Submission>) {
  try {
    return { id: (await submission).id };
  } catch (thrown) {
    throw hasCode(thrown, 'ruleBroken') ? badRequest(thrown.message) : thrown;
  }
}

export const submitGiven: Handler = ({ backend, part, body }) => {
  const cbor = transactionIn(body());
  const options = { ...backend.sources, again: true };
  return idOf(backend.inTurn(part('wallet'), (account) => submitFrom(account, cbor, options)));
};

export const proxyTransaction: Handler = async ({ backend, bytes }) => {
  const cbor = hex.encode(bytes());
  if (cbor === '') throw badRequest("The body must be a signed transaction's bytes.");
  const accounts = await backend.accounts((id) => backend.account(id));
  return idOf(submitAny(backend.wallets, accounts, cbor, { ...backend.sources, again: true }));
};
