<!--
@component One page of an owner's history. A page is named by its cursor, so commits change only the newest one, and
that one holds still while the reader is in it, unless what it shows has become untrue.
-->
<script lang="ts" module>
  /** Cursors only lead to older pages, so the way back is remembered. The newest page has no cursor. */
  const newerCursors: Record<string, string | undefined> = {};
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { Client } from '../../../workers/client-api';
  import type { HistoryEntry, HistoryPage } from '../../../workers/types';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Icon from '../../components/Icon.svelte';
  import Loading from '../../components/Loading.svelte';
  import { heightOf, isBehind } from '../../lib/finality';
  import { links, type Viewer } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import MissingHistory from '../wallets/MissingHistory.svelte';
  import HistoryRow from './HistoryRow.svelte';
  import Unwatched from './Unwatched.svelte';

  const PAGE_SIZE = 20;

  interface Page extends HistoryPage {
    from?: string;
    /** Of the transactions after the immutable tip, by id. */
    heights: Record<string, number | undefined>;
    /** Differs between two answers if the older one is wrong, and not only short of the newest transactions. */
    edition: string;
  }

  const { owner, cursor }: { owner: Viewer; cursor?: string } = $props();
  const session = useSession();

  async function heightsOf(client: Client, entries: HistoryEntry[], known: Page['heights'] = {}) {
    const heights: Page['heights'] = {};
    const recent = entries.filter(({ slot }) => !isBehind(slot, session.status?.immutableTip ?? null));
    // A sync may drop a block meanwhile, which only costs its row the count.
    const ask = (entry: HistoryEntry) => heightOf(client, entry).catch(() => undefined);
    await Promise.all(recent.map(async (entry) => (heights[entry.id] = known[entry.id] ?? (await ask(entry)))));
    return heights;
  }

  const query: Query<Page> = new Query(
    async (client) => {
      const from = cursor;
      const page = await client.historyPage(owner.id, { gap: owner.gap, cursor: from, limit: PAGE_SIZE });
      if (page.next) newerCursors[links.owner(owner, page.next)] = from;
      const edition = JSON.stringify([session.status?.rollback, page.rolledBack, page.missingBefore]);
      const known = query.answer?.edition === edition ? query.answer.heights : undefined;
      return { ...page, from, edition, heights: await heightsOf(client, page.transactions, known) };
    },
    () => cursor,
  );

  let shown = $state.raw<Page>();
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
      if (turned || page?.edition !== shown?.edition || !beingRead()) shown = page;
    });
  });
</script>

<Card title="History">
  {#snippet aside()}
    {#if behind && shown && !query.problem}
      <button type="button" class="newer" onclick={() => (shown = query.answer)}>Show newer transactions</button>
    {/if}
  {/snippet}
  {#if !query.problem && shown?.missingBefore !== undefined}<MissingHistory before={shown.missingBefore} />{/if}
  {#if !query.problem && shown?.rolledBack}
    <div>
      <ol aria-label="Rolled back">
        {#each shown.rolledBack as entry (entry.id)}<HistoryRow {entry} {owner} rolledBack />{/each}
      </ol>
      <p class="note">
        A transaction is rolled back when its block loses to another fork. It counts in no balance, unless a later block
        includes it again.
      </p>
    </div>
  {/if}
  {#if query.problem?.kind === 'input' && session.status?.keeping === 'wallet' && !cursor}
    <Unwatched {owner} />
  {:else if query.problem}
    <Answer {query}><Loading /></Answer>
  {:else if !shown}
    <Loading />
  {:else if shown.transactions.length === 0}
    <p class="muted">
      No {shown.from ? 'older ' : ''}transactions
      {shown.missingBefore === undefined ? 'in the part of the chain that this device has checked' : 'since then'}.
      {#if session.working && !shown.from}They will appear here as the sync finds them.{/if}
    </p>
  {:else}
    <ol bind:this={list}>
      {#each shown.transactions as entry (entry.id)}<HistoryRow
          {entry}
          {owner}
          height={shown.heights[entry.id]}
        />{/each}
    </ol>
  {/if}
  {#if cursor || (shown?.next && !query.problem)}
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
