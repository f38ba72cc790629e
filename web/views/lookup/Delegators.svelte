<!-- @component Which of the user's accounts delegate to a pool or a DRep, with the way to change that. -->
<script lang="ts">
  import type { PoolRow } from '../../../workers/protocol';
  import Card from '../../components/Card.svelte';
  import { openOwnAccounts } from '../../state/own-accounts';
  import AccountScope from '../wallets/AccountScope.svelte';
  import Delegator from './Delegator.svelte';

  const { id, pool }: { id: string; pool?: PoolRow } = $props();
  const own = openOwnAccounts();
  const accounts = $derived(own.answer?.filter(({ current }) => current.kind === 'account') ?? []);
</script>

{#if accounts.length > 0}
  <Card title="Your wallets">
    <ul class="rows">
      {#each accounts as account (account)}<AccountScope {account}><Delegator {id} {pool} /></AccountScope>{/each}
    </ul>
  </Card>
{/if}
