<!-- @component Opens an account for its children. It is mounted afresh for another. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Answer from '../../components/Answer.svelte';
  import { openAccount } from '../../state/open-account';
  import type { AccountState } from '../../state/wallets.svelte';
  import AccountScope from '../../views/wallets/AccountScope.svelte';

  const { id, index, view }: { id: string; index: number; view: Snippet<[AccountState]> } = $props();
  // svelte-ignore state_referenced_locally
  const query = openAccount(id, index);
</script>

<Answer {query} sought="account">
  {#snippet children(account)}
    <AccountScope {account}>{@render view(account)}</AccountScope>
  {/snippet}
</Answer>
