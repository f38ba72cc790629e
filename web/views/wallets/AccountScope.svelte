<!-- @component Gives its children `useAccount()`. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { provideAccount } from '../../state/context';
  import type { AccountState } from '../../state/wallets.svelte';

  const { account, children }: { account: AccountState; children: Snippet } = $props();
  // svelte-ignore state_referenced_locally
  provideAccount(account);
</script>

{@render children()}
