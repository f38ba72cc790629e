import { AccountState } from './wallets.svelte';
import { useSession } from './context';
import { Query } from './query.svelte';

/** A component's account. The answer is null while the store has no chain, and is asked for again until it has. */
export function openAccount(id: string, index: number): Query<AccountState | null> {
  const session = useSession();
  const { wallets } = session;
  let opened: AccountState | undefined;
  return new Query(
    async () => session.status && (opened ??= new AccountState(wallets, await wallets.api.account(id, index))),
    () => session.status === null,
  );
}
