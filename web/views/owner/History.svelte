<!--
@component One page of an owner's history. A page is named by its cursor, so commits change only the newest one, and
that one holds still while the reader is in it.
-->
<script lang="ts" module>
  /** Cursors only lead to older pages, so the way back is remembered. The newest page has no cursor. */
  const newerCursors: Record<string, string | undefined> = {};
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { HistoryPage } from '../../../workers/types';
  import Card from '../../components/Card.svelte';
  import Icon from '../../components/Icon.svelte';
  import Loading from '../../components/Loading.svelte';
  import ProblemNotice from '../../components/ProblemNotice.svelte';
  import { links, type Viewer } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import HistoryRow from './HistoryRow.svelte';

  const PAGE_SIZE = 20;

  const { owner, cursor }: { owner: Viewer; cursor?: string } = $props();
  const session = useSession();

  const query = new Query(
    async (client) => {
      const from = cursor;
      const page = await client.historyPage(owner.id, { gap: owner.gap, cursor: from, limit: PAGE_SIZE });
      if (page.next) newerCursors[links.owner(owner, page.next)] = from;
      return { ...page, from };
    },
    () => cursor,
  );

  let shown = $state.raw<HistoryPage & { from?: string }>();
  let list = $state<HTMLElement>();
  const behind = $derived(shown?.transactions[0]?.id !== query.answer?.transactions[0]?.id);
  const newerCursor = $derived(shown?.from && newerCursors[links.owner(owner, shown.from)]);

  const scrolledInto = () => list !== undefined && list !== null && list.getBoundingClientRect().top < 0;
  const beingRead = () => scrolledInto() || list?.matches(':hover, :focus-within');

  $effect(() => {
    const page = query.answer;
    untrack(() => {
      const turned = page?.from !== shown?.from;
      if (turned && scrolledInto()) list?.closest('section')?.scrollIntoView();
      if (turned || !beingRead()) shown = page;
    });
  });
</script>

<Card title="History">
  {#snippet aside()}
    {#if behind && shown}
      <button type="button" class="newer" onclick={() => (shown = query.answer)}>Show newer transactions</button>
    {/if}
  {/snippet}
  {#if query.problem}
    <ProblemNotice problem={query.problem} />
  {:else if !shown}
    <Loading />
  {:else if shown.transactions.length === 0}
    <p class="muted">
      No {shown.from ? 'older ' : ''}transactions in the part of the chain that this device has checked.
      {#if session.working && !shown.from}They will appear here as the sync finds them.{/if}
    </p>
  {:else}
    <ol bind:this={list}>
      {#each shown.transactions as entry (entry.id)}<HistoryRow {entry} {owner} />{/each}
    </ol>
  {/if}
  {#if cursor || shown?.next}
    <nav class="spread" aria-label="Pages of the history">
      <div class="cluster">
        {#if cursor}<a class="button" href={links.owner(owner)}>Newest</a>{/if}
        {#if newerCursor}<a class="button" href={links.owner(owner, newerCursor)}><Icon name="left" />Newer</a>{/if}
      </div>
      {#if shown?.next}<a class="button" href={links.owner(owner, shown.next)}>Older<Icon name="right" /></a>{/if}
    </nav>
  {/if}
</Card>

<style>
  .newer {
    padding: 0.1rem 0.7rem;
    border: 0;
    border-radius: 1rem;
    background: var(--accent);
    color: var(--on-accent);
    font-size: 0.8125rem;
    font-weight: 600;
  }
</style>
