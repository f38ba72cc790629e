<script lang="ts">
  import Empty from '../../components/Empty.svelte';
  import { links } from '../../lib/route';
  import { useAccount } from '../../state/context';

  const account = useAccount();
</script>

<Empty icon="clock" title="No activity found yet">
  Payments and rewards appear here as soon as this device has checked the block that holds them.
  {#snippet actions()}
    {#if account.current.kind === 'account'}
      <a class="button" href={links.wallet(account.current, 'receive')}>Show an address</a>
    {/if}
  {/snippet}
</Empty>
