// /wallets/ID/transactions and payment-fees: paying, and what it would cost.
import type { Assets } from '../../workers/protocol';
import {
  leastOutputs,
  lovelaceIn,
  MAX_QUANTITY,
  readAddress,
  type Account,
  type Intent,
  type Payment,
} from '../../workers/wallet';
import { ApiError, hasCode, notImplemented } from './errors';
import type { Field } from './fields';
import { MAX_LOVELACE } from './holdings';
import { readMetadata } from './metadata';
import { accountIn, type Handler } from './request';
import { assetList, lovelace } from './shapes';
import { describeFee, draftOf, send } from './spending';

const POLICY_SIZE = 28;
const LONGEST_NAME = 32;
const LONGEST_LIFE_SECONDS = 1e9;

function assetsIn(field: Field | undefined): Assets {
  const assets: Assets = {};
  for (const entry of field?.items() ?? []) {
    const asset = `${entry.get('policy_id').hex(POLICY_SIZE)}.${entry.get('asset_name').hex(0, LONGEST_NAME)}`;
    const before = BigInt(assets[asset] ?? 0);
    const sum = before + entry.get('quantity').integer(0n, MAX_QUANTITY - before);
    if (sum > 0n) assets[asset] = String(sum);
  }
  return assets;
}

export function addressIn(field: Field, parameters: Account['parameters']) {
  const text = field.text(1, 400);
  const to = readAddress(text, parameters);
  return to.address.toLowerCase() === text.toLowerCase() ? to : field.refuse('an address and nothing else');
}

/** An amount of zero asks for the least that the ledger allows. */
function paymentIn(field: Field, index: number, { parameters }: Account): Payment & { minimum: bigint } {
  field.only('address', 'amount', 'assets');
  const to = addressIn(field.get('address'), parameters);
  const amount = field.get('amount').quantity('lovelace').integer(0n, MAX_LOVELACE);
  const assets = assetsIn(field.optional('assets'));
  const minimum = lovelaceIn(leastOutputs(to, assets, parameters));
  return { address: to.address, lovelace: String(checked(amount, minimum, index)), assets, minimum };
}

function checked(amount: bigint, minimum: bigint, index: number): bigint {
  if (amount === 0n || amount >= minimum) return amount || minimum;
  throw new ApiError(403, 'utxo_too_small', `Payment ${index} needs at least ${minimum} lovelace.`, {
    tx_output_index: index,
    tx_output_lovelace_specified: lovelace(amount),
    tx_output_lovelace_required_minimum: lovelace(minimum),
  });
}

/** With no rewards, the payment goes ahead without a withdrawal. */
function withdraws(field: Field | undefined, { spending, stake }: Account): boolean {
  if (!field) return false;
  if (Array.isArray(field.value)) throw notImplemented("Perdix does not withdraw another wallet's rewards.");
  if (field.value !== 'self') field.refuse('"self"');
  if (spending.stake()?.rewardBalance !== stake?.rewardBalance) {
    throw new ApiError(403, 'already_withdrawing', 'A pending transaction already withdraws these rewards.');
  }
  return BigInt(stake?.rewardBalance ?? 0) > 0n;
}

export function lifetimeIn(field: Field): number {
  const { value } = field;
  const seconds = typeof value === 'bigint' || typeof value === 'number' ? Number(value) : -1;
  if (seconds < 0 || seconds > LONGEST_LIFE_SECONDS) field.refuse(`a number from 0 to ${LONGEST_LIFE_SECONDS}`);
  return Math.max(seconds * 1000, 1);
}

/** What a body's `payments`, `metadata` and `withdrawal` ask for, and the least ada that each payment needs. */
export function paymentsIn(body: Field, account: Account) {
  const payments = (body.optional('payments')?.items() ?? []).map((item, index) => paymentIn(item, index, account));
  const metadata = body.optional('metadata');
  const intent = {
    payments: payments.map(({ address, lovelace, assets }) => ({ address, lovelace, assets })),
    metadata: metadata && readMetadata(metadata),
    withdraw: withdraws(body.optional('withdrawal'), account),
  };
  return { intent, minimums: payments.map(({ minimum }) => minimum) };
}

/** As `draftOf`, with the errors by which cardano-wallet says what is lacking. */
export async function draftFunded(intent: Intent, account: Account) {
  try {
    return await draftOf(intent, account);
  } catch (thrown) {
    if (!hasCode(thrown, 'notEnoughMoney')) throw thrown;
    const { asset, shortfall } = thrown.details;
    if (shortfall === undefined) throw new ApiError(403, 'no_utxos_available', thrown.message);
    const lacking = { ada: lovelace(asset ? 0n : shortfall), assets: assetList(asset ? { [asset]: shortfall } : {}) };
    throw new ApiError(403, 'not_enough_money', thrown.message, { shortfall: lacking });
  }
}

async function draftPayments(body: Field, account: Account) {
  body.only('payments', 'withdrawal', 'metadata', 'time_to_live', 'passphrase').get('payments');
  const { intent, minimums } = paymentsIn(body, account);
  const lifetime = body.optional('time_to_live');
  const lifetimeMs = lifetime && lifetimeIn(lifetime.quantity('second'));
  return { draft: await draftFunded({ ...intent, lifetimeMs }, account), minimums };
}

export const paymentFees: Handler = async (request) => {
  const { draft, minimums } = await draftPayments(request.body(), await accountIn(request));
  return describeFee(draft, minimums);
};

export const pay: Handler = (request) =>
  send(request, async (account) => (await draftPayments(request.body(), account)).draft);
