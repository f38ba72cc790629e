<script lang="ts">
  import type { HistoryEntry } from '../../../workers/types';
  import { roughMovement } from '../../lib/movement';
  import type { Viewer } from '../../lib/route';
  import Entry from './Entry.svelte';

  const { entries, viewer }: { entries: HistoryEntry[]; viewer: Viewer } = $props();
</script>

{#if entries.length > 0}
  <div>
    <ol aria-label="Rolled back">
      {#each entries as entry (entry.id)}<Entry movement={roughMovement(entry)} {viewer} rolledBack />{/each}
    </ol>
    <p class="note">
      A transaction is rolled back when its block loses to another fork. It counts in no balance, unless a later block
      includes it again.
    </p>
  </div>
{/if}
