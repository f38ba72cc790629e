<!-- @component The account's transactions that are not in the chain. One that failed stays until it is dismissed. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import { useAccount } from '../../state/context';
  import PendingRow from './PendingRow.svelte';

  const account = useAccount();
  const outside = $derived(account.current.spending.sent().filter(({ state }) => state !== 'confirmed'));
</script>

{#if outside.length > 0}
  <Card title="Not in the chain">
    <ul class="rows">
      {#each outside as sent (sent.id)}<li><PendingRow {sent} /></li>{/each}
    </ul>
  </Card>
{/if}
