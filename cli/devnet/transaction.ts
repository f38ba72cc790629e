// Balances, encodes and signs a Conway transaction for a private network. It shares no code with the wallet's own
// spending, so that tests of the wallet read transactions that the wallet did not make.
import { encode, Tagged } from 'cborg';
import { fromHex, hash256, toHex, type Key } from './keys';

export const ADA = 1_000_000n;

/** As in the genesis files (engine/forge/network.cpp). */
const FEE = { perByte: 44n, fixed: 155_381n };
/** CIP-20. */
const MESSAGE_LABEL = 674;
const TAGS = { embeddedCbor: 24, firstConstructor: 121 };
const POLICY_DIGITS = 56;

export const BODY = {
  inputs: 0,
  outputs: 1,
  fee: 2,
  certificates: 4,
  withdrawals: 5,
  metadataHash: 7,
  mint: 9,
  scriptDataHash: 11,
  collateral: 13,
  collateralReturn: 16,
  votes: 19,
  proposals: 20,
};
export const WITNESS = { keys: 0, nativeScripts: 1, redeemers: 5, plutusV3: 7 };

/** By policy and name together, in hex. */
export type Tokens = Record<string, bigint>;

export interface Output {
  address: Uint8Array;
  lovelace: bigint;
  tokens?: Tokens;
  /** The fields of an inline datum's first constructor. */
  datum?: unknown[];
}

export interface Coin extends Output {
  tx: string;
  index: number;
  owner: Key;
}

/** What a transaction is to do. */
export interface Order {
  payments?: Output[];
  certificates?: unknown[];
  deposit?: bigint;
  withdrawal?: { from: Key; lovelace: bigint };
  mint?: { by: Key; tokens: Tokens };
  /** Lines of at most 64 bytes. */
  message?: string[];
  /** By label. */
  metadata?: Map<number, unknown>;
  /** More fields of the body, by their numbers. */
  fields?: [number, unknown][];
  /** Those that the certificates and votes need. */
  signers?: Key[];
}

export interface Signed {
  id: string;
  bytes: Uint8Array;
}

export function encodeTokens(tokens: Tokens) {
  const policies = new Map<string, Map<Uint8Array, bigint>>();
  for (const [unit, quantity] of Object.entries(tokens)) {
    const policy = unit.slice(0, POLICY_DIGITS);
    policies.set(policy, (policies.get(policy) ?? new Map()).set(fromHex(unit.slice(POLICY_DIGITS)), quantity));
  }
  return new Map([...policies].map(([policy, names]) => [fromHex(policy), names]));
}

export function encodeOutput({ address, lovelace, tokens = {}, datum }: Output) {
  const value = Object.keys(tokens).length === 0 ? lovelace : [lovelace, encodeTokens(tokens)];
  if (!datum) return [address, value];
  const inline = [1, new Tagged(TAGS.embeddedCbor, encode(new Tagged(TAGS.firstConstructor, datum)))];
  return new Map([address, value, inline].entries());
}

export const encodeInputs = (coins: Coin[]) => coins.map(({ tx, index }) => [fromHex(tx), index]);

export function sign(
  body: Map<number, unknown>,
  signers: Key[],
  { witnesses = [], valid = true, metadata }: { witnesses?: [number, unknown][]; valid?: boolean; metadata?: unknown },
): Signed {
  const id = hash256(encode(body));
  const keys = [...new Set(signers)].map((key) => key.witness(id));
  return {
    id: toHex(id),
    bytes: encode([body, new Map([[WITNESS.keys, keys], ...witnesses]), valid, metadata ?? null]),
  };
}

/** What is left of the coins for the change and the fee. */
function surplus(coins: Coin[], { payments = [], deposit = 0n, withdrawal, mint }: Order) {
  let lovelace = (withdrawal?.lovelace ?? 0n) - deposit;
  const tokens = { ...mint?.tokens };
  const count = (output: Output, sign: bigint) => {
    lovelace += sign * output.lovelace;
    for (const [unit, quantity] of Object.entries(output.tokens ?? {})) {
      tokens[unit] = (tokens[unit] ?? 0n) + sign * quantity;
    }
  };
  for (const coin of coins) count(coin, 1n);
  for (const payment of payments) count(payment, -1n);
  return { lovelace, tokens: Object.fromEntries(Object.entries(tokens).filter(([, quantity]) => quantity !== 0n)) };
}

/** The change is the last output. */
export function complete(order: Order, coins: Coin[], changeAddress: Uint8Array): Signed & { outputs: Output[] } {
  const { payments = [], certificates, withdrawal, mint, message } = order;
  const left = surplus(coins, order);
  const metadata = message ? new Map(order.metadata).set(MESSAGE_LABEL, { msg: message }) : order.metadata;
  const signers = [...coins.map(({ owner }) => owner), ...(order.signers ?? [])];
  const body = new Map<number, unknown>([[BODY.inputs, encodeInputs(coins)], ...(order.fields ?? [])]);
  if (certificates) body.set(BODY.certificates, certificates);
  if (metadata) body.set(BODY.metadataHash, hash256(encode(metadata)));
  if (withdrawal) {
    body.set(BODY.withdrawals, new Map([[withdrawal.from.rewardAddress, withdrawal.lovelace]]));
    signers.push(withdrawal.from);
  }
  if (mint) {
    body.set(BODY.mint, encodeTokens(mint.tokens));
    signers.push(mint.by);
  }

  function withFee(fee: bigint) {
    const outputs = [...payments, { address: changeAddress, lovelace: left.lovelace - fee, tokens: left.tokens }];
    body.set(BODY.outputs, outputs.map(encodeOutput)).set(BODY.fee, fee);
    const witnesses: [number, unknown][] = mint ? [[WITNESS.nativeScripts, [mint.by.mintingScript]]] : [];
    return { ...sign(body, signers, { witnesses, metadata }), outputs };
  }
  // No fee is lower than this one, and so no change is longer.
  return withFee(FEE.fixed + FEE.perByte * BigInt(withFee(FEE.fixed).bytes.length));
}
