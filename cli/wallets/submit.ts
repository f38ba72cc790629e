// Submits a transaction that was signed elsewhere, for `perdix submit` and the API's proxy.
import { hex } from '@scure/base';
import { WalletError } from '../../workers/base';
import type { SourceOptions } from '../../workers/sync';
import { refusalOf, type Account, type Sent, type Wallets } from '../../workers/wallet';

export type Submission = Pick<Sent, 'id' | 'state' | 'trouble'> & { wallet: string | null };

type Options = SourceOptions & { again: boolean };

/** To submit what the chain already has is no failure. */
export async function submitFrom(account: Account, cbor: string, options: Options): Promise<Submission> {
  const wallet = account.wallet.id;
  try {
    const { id, state, trouble } = await account.spending.send(cbor, options);
    return { id, state, trouble, wallet };
  } catch (thrown) {
    const id = thrown instanceof WalletError ? thrown.details.inChain : undefined;
    if (id) return { id, state: 'confirmed', wallet };
    throw thrown;
  }
}

/** One that spends from any of `accounts` becomes pending there, so that no other payment chooses its inputs. */
export async function submitAny(
  { client }: Wallets,
  accounts: Account[],
  cbor: string,
  options: Options,
): Promise<Submission> {
  const { id, stated, violation, unknownInputs } = await client.checkTransaction(cbor);
  const places = new Set(stated.inputs.map(({ tx, index }) => `${tx}#${index}`));
  const spender = accounts.find((account) => {
    const { spending } = account;
    if (account.transaction(id) || spending.sent().some((sent) => sent.id === id)) return true;
    const outputs = [...account.outputs().values(), ...spending.available()];
    return outputs.some(({ tx, index }) => places.has(`${tx}#${index}`));
  });
  if (spender) return submitFrom(spender, cbor, options);
  // An unknown input may come from a transaction that waits for a block, which only the sources can tell.
  if (violation && unknownInputs.length === 0) throw refusalOf(violation);
  await client.submit(hex.decode(cbor), { sources: options.sources });
  return { id, state: 'pending', wallet: null };
}
