// Mints and moves tokens on the demo network, with none of the wallet's code.
import { ready } from '@cardano-sdk/crypto';
import { Key, toHex } from '../../cli/devnet/keys.ts';
import { ADA, complete } from '../../cli/devnet/transaction.ts';

await ready();

const LOAN = 200n * ADA;

/** The key is the demo's of that name, so `minter(demo, 'handles')` can mint the demo's handles. */
export function minter(demo, name) {
  const key = Key.named(name);
  const address = key.address();

  /** Resolves with the outputs, as coins of this key. `coins` are spent too. */
  async function submit(order, coins = []) {
    const loan = { tx: (await demo.pay(toHex(address), LOAN)).id, index: 0, owner: key, address, lovelace: LOAN };
    const { id, bytes, outputs } = complete(order, [loan, ...coins], address);
    const headers = { 'Content-Type': 'application/cbor' };
    const response = await fetch(`${demo.url}submit`, { method: 'POST', headers, body: bytes });
    if (!response.ok) throw new Error(await response.text());
    return outputs.map((output, index) => ({ ...output, tx: id, index, owner: key }));
  }

  /** Each payment has `tokens` by their names in hex, and goes to the minter unless it has an `address`. */
  function mint(payments, more) {
    const outputs = payments.map(({ tokens, ...rest }) => ({
      ...{ address, lovelace: 20n * ADA, ...rest },
      tokens: Object.fromEntries(Object.entries(tokens).map(([token, count]) => [key.policy + token, BigInt(count)])),
    }));
    const tokens = {};
    for (const [unit, count] of outputs.flatMap((output) => Object.entries(output.tokens))) {
      tokens[unit] = (tokens[unit] ?? 0n) + count;
    }
    return submit({ payments: outputs, mint: { by: key, tokens }, ...more });
  }

  return {
    key,
    policy: key.policy,
    mint,
    /** Makes a coin of this key again, with another address or datum. */
    move: (coin, change) => submit({ payments: [{ ...coin, ...change }] }, [coin]),
  };
}
