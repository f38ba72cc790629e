<!-- @component Tells the user what to do with the Ledger: first to get it ready, and then, while `waiting`, to answer it. -->
<script lang="ts">
  import { canReachLedger } from '../../../workers/platform/browser';
  import IconDisc from '../../components/IconDisc.svelte';

  /** `task` is what the user should do on the device. */
  const { waiting, task }: { waiting: boolean; task: string } = $props();
</script>

<div class={['cue', { waiting }]} role="status">
  <IconDisc name="device" pulsing={waiting} />
  {#if !canReachLedger()}
    <strong>This browser cannot reach a Ledger</strong>
    <p>Use Chrome, Edge or Brave on a computer.</p>
  {:else if waiting}
    <strong>Look at your Ledger</strong>
    <p>{task}</p>
  {:else}
    <strong>Get your Ledger ready</strong>
    <p>Plug it in, unlock it, and open its Cardano app.</p>
  {/if}
</div>

<style>
  .cue {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.1rem 0.9rem;
    align-items: center;
    padding: 0.85rem 1rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .waiting {
    border-color: var(--accent);
  }
</style>
