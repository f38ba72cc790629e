// The first account of the reference phrase, and forged blocks that pay and empty its keys. Keys come from CSL.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { PHRASE, accountOf, entropyOf, rootOf } from '../vault/reference.js';
import { ADA, hex, spend } from './transactions.js';

const account = accountOf(rootOf(entropyOf(PHRASE)), 0);
const keyAt = (role, index) => account.derive(role).derive(index).to_raw_key();
const credential = (role, index) => CSL.Credential.from_keyhash(keyAt(role, index).to_public().hash());

export const xpub = account.to_public().to_bech32();
export const base = (index, role = 0) => CSL.BaseAddress.new(0, credential(role, index), credential(2, 0)).to_address();
export const enterprise = (index) => CSL.EnterpriseAddress.new(0, credential(0, index)).to_address();

/** Grows a chain by one block for each address, which pays it 10 ada. */
export async function payEach(forge, chain, addresses) {
  for (const address of addresses) chain = await forge.grow(chain, 1, { pay: 10 * ADA, to: address.to_bech32() });
  return chain;
}

/** A transaction that gives away an output of 10 ada, which the key `index` can spend. */
export function spendWithKey(payment, index, role = 0) {
  const key = keyAt(role, index);
  const signature = key.sign(hex(spend(payment, 10 * ADA).id)).to_bytes();
  return spend(payment, 10 * ADA, { witnesses: { 0: [[key.to_public().as_bytes(), signature]] } });
}

/** Grows a chain by a payment to an address of the receiving key `index`, and by the spending of it. */
export async function payAndEmpty(forge, chain, index, address = base(index)) {
  const paid = await payEach(forge, chain, [address]);
  return forge.grow(paid, 1, { submit: [spendWithKey(paid.payment, index).bytes] });
}
