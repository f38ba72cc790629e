<!-- @component What a wallet store lacks of a history, and the rescan that fetches it. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import TaskControl from '../../components/TaskControl.svelte';
  import { formatInteger } from '../../lib/amounts';
  import { useSession } from '../../state/context';

  const { before, mayLackAddresses = false }: { before: number; mayLackAddresses?: boolean } = $props();
  const { rescan } = useSession();
</script>

<Notice tone="warn" title="Earlier history is missing">
  <p>
    Transactions before slot {formatInteger(before)} were not kept.
    {#if mayLackAddresses}Funds beyond a long run of emptied addresses may be missing too.{/if}
    A rescan downloads those blocks again, checks them against the hashes on this device, and searches them for all watched
    wallets at once. If it is stopped, it goes on from there.
  </p>
  <TaskControl task={rescan} start="Rescan the chain" doing="Rescanning" />
  {#if rescan.problem}<p class="error" role="alert">{rescan.problem.message}</p>{/if}
</Notice>
