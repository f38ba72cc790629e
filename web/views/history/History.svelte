<!-- @component An account's history. A page holds still under new blocks while it is read, and offers them instead. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import Icon from '../../components/Icon.svelte';
  import Pager from '../../components/Pager.svelte';
  import { counted } from '../../lib/format';
  import { beingRead, scrolledInto } from '../../lib/reading';
  import { useAccount } from '../../state/context';
  import Pending from '../send/Pending.svelte';
  import Export from './Export.svelte';
  import Filters from './Filters.svelte';
  import LabelsWithoutRows from './LabelsWithoutRows.svelte';
  import Newer from './Newer.svelte';
  import NoHistory from './NoHistory.svelte';
  import { Place } from './place.svelte';
  import RowList from './RowList.svelte';

  const PAGE_SIZE = 25;

  const account = useAccount();
  const place = new Place();

  let list = $state<HTMLElement>();
  let exporting = $state(false);

  const total = $derived(account.current.rows({ ...place.query, limit: 0 }).total);
  const newer = $derived(Math.max(0, total - (place.held ?? total)));
  const { rows } = $derived(account.current.rows({ ...place.query, offset: newer + place.offset, limit: PAGE_SIZE }));

  let before = untrack(() => ({ query: place.query, total }));
  $effect.pre(() => {
    const now = { query: place.query, total };
    untrack(() => {
      if (now.query !== before.query) place.toNewest();
      else if (now.total < (place.held ?? 0)) place.held = place.offset > 0 ? now.total : undefined;
      else if (now.total > before.total && beingRead(list)) place.held ??= before.total;
      before = now;
    });
  });

  function turnTo(offset: number) {
    if (offset === 0) place.toNewest();
    else Object.assign(place, { offset, held: place.held ?? total });
    if (scrolledInto(list)) list?.closest('section')?.scrollIntoView();
  }
</script>

<Pending />
<Card title="History">
  {#snippet aside()}
    <div class="cluster">
      {#if newer > 0}<Newer onclick={() => turnTo(0)} />{/if}
      <button type="button" class="button small" onclick={() => (exporting = true)}><Icon name="down" />Export</button>
    </div>
  {/snippet}
  {#if total > 0 || place.filtered}<Filters bind:filter={place.filter} />{/if}
  <div class={place.filtered ? 'spread' : 'spoken'}>
    <span class="note" role="status">{place.filtered ? `${counted(total, 'row')} found in the chain` : ''}</span>
    {#if place.filtered}<button type="button" class="link" onclick={() => place.clear()}>Clear the filters</button>{/if}
  </div>
  <div bind:this={list}>
    <!-- A row whose label is being typed stays under new blocks, but not on another page or in another search. -->
    {#key JSON.stringify([place.query, place.offset])}<RowList
        {rows}
        query={place.query}
        withRolledBack={place.offset === 0}
      />{/key}
  </div>
  {#if total === 0 && place.filtered}
    <Empty icon="search" title="Nothing matches in the chain">Try fewer words, another kind or more days.</Empty>
  {:else if total === 0}
    <NoHistory />
  {/if}
  <Pager label="Pages of the history" total={total - newer} size={PAGE_SIZE} bind:offset={() => place.offset, turnTo} />
</Card>
<LabelsWithoutRows />

{#if exporting}<Export filter={place.filter} zone={place.zone.name} onclose={() => (exporting = false)} />{/if}
