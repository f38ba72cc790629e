<!-- @component A running task, and a way to stop it. -->
<script lang="ts">
  import { formatBytes, formatPercent } from '../lib/format';
  import { fractionOf } from '../lib/pace';
  import type { Task } from '../state/task.svelte';
  import Meter from './Meter.svelte';

  const { task, label }: { task: Task<unknown>; label: string } = $props();
  const { progress } = $derived(task);
  const fraction = $derived(progress ? fractionOf(progress.stages.committed.bytes, progress) : 0);
</script>

<div class="task">
  <div>
    <p class="spread note">
      <span role="status">{label}…</span>
      {#if progress?.totalBytes}<span>{formatPercent(fraction)} of {formatBytes(progress.totalBytes)}</span>{/if}
    </p>
    <Meter {fraction} {label} strong />
  </div>
  <button type="button" class="button" onclick={() => task.stop()}>Stop</button>
</div>

<style>
  .task {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 1rem;
    align-items: end;
  }
</style>
