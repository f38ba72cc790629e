<script lang="ts">
  import type { HistoryEntry } from '../../../workers/types';
  import Ada from '../../components/Ada.svelte';
  import DirectionMark from '../../components/DirectionMark.svelte';
  import Time from '../../components/Time.svelte';
  import TokenChips from '../../components/TokenChips.svelte';
  import { DIRECTIONS, movementOf } from '../../lib/movement';
  import { links, type Viewer } from '../../lib/route';

  const { entry, owner }: { entry: HistoryEntry; owner: Viewer } = $props();
  const { direction, net, withdrawn } = $derived(movementOf(entry));
</script>

<li>
  <a href={links.transaction(entry.id, owner)}>
    <DirectionMark {direction} />
    <div class="body">
      <div class="spread">
        <strong>{DIRECTIONS[direction]}</strong>
        <Ada lovelace={net} signed />
      </div>
      <div class="spread note">
        <Time time={entry.time} />
        <code>{entry.id.slice(0, 8)}</code>
      </div>
      {#if withdrawn > 0n}<p class="note"><Ada lovelace={withdrawn} /> moved out of the reward account</p>{/if}
      {#if Object.keys(entry.assets).length > 0}
        <div class="cluster"><TokenChips assets={entry.assets} limit={3} signed /></div>
      {/if}
    </div>
  </a>
</li>

<style>
  li {
    border-top: 1px solid var(--line);
  }

  a {
    display: flex;
    gap: 0.8rem;
    margin-inline: -0.6rem;
    padding: 0.7rem 0.6rem;
    border-radius: 0.5rem;
    color: inherit;
    text-decoration: none;
  }

  a:hover {
    background: var(--paper);
  }

  .body {
    flex: 1;
    min-width: 0;
  }

  .cluster {
    gap: 0.3rem;
    margin-top: 0.35rem;
  }
</style>
