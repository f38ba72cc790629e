<!-- @component What a sync is likely to take, by the size that the sources claim for their chain. -->
<script lang="ts">
  import type { Keeping, Validation } from '../../../workers/protocol';
  import Figure from '../../components/Figure.svelte';
  import { estimate, LINE_SPEED } from '../../lib/estimate';
  import { counted, formatBytes, formatDuration } from '../../lib/format';
  import type { ChainSizeQuery } from '../../state/chain-size.svelte';

  interface Props {
    query: ChainSizeQuery;
    sources: string[];
    validation: Validation;
    keeping: Keeping;
    headStart: boolean;
    /** Whether a network is marked. */
    chosen: boolean;
    /** No source is asked before the user has done something. */
    wanted: boolean;
  }

  let { query, sources, validation, keeping, headStart, chosen, wanted = $bindable() }: Props = $props();
  const threads = navigator.hardwareConcurrency;
  const { size, failure } = $derived(query);
  const cost = $derived(size && estimate(size, { validation, keeping, threads }));
</script>

<section aria-label="Estimate" aria-live="polite">
  {#if size && cost}
    <dl>
      <Figure name={headStart ? 'Time to prove' : 'Time'}>
        {cost.seconds < 60 ? 'Under a minute' : formatDuration(cost.seconds)}
      </Figure>
      <Figure name="Download">{formatBytes(cost.downloadBytes)}</Figure>
      <Figure name="Disk">{formatBytes(cost.diskBytes)}</Figure>
    </dl>
    <p class="note">
      An estimate for {counted(threads, 'thread')} and a line of {(LINE_SPEED * 8) / 1e6} Mbit/s. A test network can take
      several times as long. You can pause, or close the tab, and lose nothing.
      {#if headStart}The snapshot comes on top: its download, and its ledger on disk until the proof ends.{/if}
    </p>
    {#each size.failures as { source, message } (source)}<p class="note">{source}: {message}</p>{/each}
  {:else if !chosen || sources.length === 0}
    <p class="muted">{chosen ? 'Enter a source' : 'Choose a network'} to see the time, the download and the disk.</p>
  {:else if !wanted}
    <div>
      <button type="button" class="button" onclick={() => (wanted = true)}>Ask the sources for the size</button>
    </div>
  {:else if failure}
    <p class="note">There is no estimate, since no source gave its size. {failure}</p>
  {:else}
    <p class="muted">Asking how long the chain is…</p>
  {/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
    align-content: center;
    /* The start button stays where it is when an answer comes. */
    min-height: 7.75rem;
    padding: 0.85rem 1rem;
    border-radius: 0.6rem;
    background: var(--sunken);
  }

  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4rem clamp(1.25rem, 5vw, 2.5rem);
  }

  .muted {
    text-align: center;
  }
</style>
