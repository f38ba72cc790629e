<!-- @component Starts and stops a wallet store's rescan, and says why it failed. -->
<script lang="ts">
  import TaskControl from '../../components/TaskControl.svelte';
  import { useSession } from '../../state/context';

  const { rescan } = useSession();
</script>

<TaskControl task={rescan} start="Rescan the chain" doing="Rescanning" />
{#if rescan.problem}<p class="error" role="alert">{rescan.problem.message}</p>{/if}
