<!-- @component Tells the user what to do with the Ledger: first to get it ready, and then, while `waiting`, to answer it. -->
<script lang="ts">
  import { canReachLedger } from '../../../workers/platform/browser';
  import Icon from '../../components/Icon.svelte';

  /** `task` is what the user should do on the device. */
  const { waiting, task }: { waiting: boolean; task: string } = $props();
</script>

<div class={['cue', { waiting }]} role="status">
  <span><Icon name="device" /></span>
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

  span {
    display: grid;
    grid-row: span 2;
    place-items: center;
    width: 2.6rem;
    height: 2.6rem;
    border-radius: 50%;
    background: var(--accent-wash);
    color: var(--accent);
    font-size: 1.25rem;
  }

  .waiting {
    border-color: var(--accent);
  }

  @media (prefers-reduced-motion: no-preference) {
    .waiting span {
      animation: pulse 1.6s ease-out infinite;
    }
  }

  @keyframes pulse {
    from {
      box-shadow: 0 0 0 0 var(--accent);
    }

    to {
      box-shadow: 0 0 0 0.6rem transparent;
    }
  }
</style>
