<!--
@component Says that the open store's figures are provisional, and on whose word. The status strip and every dialog show
it, so no view has to. As a `band` it spans the window.
-->
<script lang="ts">
  import { provisionalNote } from '../../workers/client';
  import { links } from '../lib/route';
  import { useNetworks } from '../state/context';
  import Icon from './Icon.svelte';

  const { band = false }: { band?: boolean } = $props();
  const networks = useNetworks();
  const note = $derived(provisionalNote(networks.session?.provisional));
</script>

{#if note}
  <div class={['mark', { band }]} role={band ? 'region' : 'note'} aria-label="Provisional">
    <p class={{ page: band }}>
      <Icon name="warning" />
      <span>
        <bdi>{note}</bdi>
        {#if band}<a href={links.chain}>See the proof</a>{/if}
      </span>
    </p>
  </div>
{/if}

<style>
  .mark {
    padding-block: 0.5rem;
    background: var(--warn-wash);
    color: var(--warn);
    font-size: 0.875rem;
  }

  .mark:not(.band) {
    padding-inline: 0.75rem;
    border-radius: 0.5rem;
  }

  p {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.5rem;
    align-items: baseline;
    overflow-wrap: anywhere;
  }

  a {
    color: inherit;
    white-space: nowrap;
  }
</style>
