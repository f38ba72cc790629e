<!-- @component What a wallet store lacks of a history, and the rescan that fetches it. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import TaskProgress from '../../components/TaskProgress.svelte';
  import { formatInteger } from '../../lib/amounts';
  import { useSession } from '../../state/context';

  const { before }: { before: number } = $props();
  const { rescan } = useSession();
</script>

{#snippet start()}
  <button type="button" class="button" onclick={() => rescan.start()}>Rescan the chain</button>
{/snippet}

<Notice tone="warn" title="Earlier history is missing" actions={rescan.running ? undefined : start}>
  <p>
    Transactions before slot {formatInteger(before)} were not kept. A rescan downloads those blocks again, checks them against
    the hashes on this device, and searches them for all watched wallets at once. If it is stopped, it goes on from there.
  </p>
  {#if rescan.running}<TaskProgress task={rescan} label="Rescanning" />{/if}
  {#if rescan.problem}<p class="error" role="alert">{rescan.problem.message}</p>{/if}
</Notice>
