<!--
@component Rows of the account's history with their labels, below what was rolled back. A row whose label is being typed
stays in the list when newer rows push it out.
-->
<script lang="ts">
  import { roughMovement, rowFilter, type Row, type RowQuery } from '../../../workers/wallet';
  import { viewerOf } from '../../lib/viewer';
  import { useAccount } from '../../state/context';
  import { draftsOf } from './drafts';
  import Entry from './Entry.svelte';
  import Label from './Label.svelte';
  import RolledBack from './RolledBack.svelte';

  /** `query` is the one that found `rows`. It narrows the rolled-back rows too. */
  const { rows, query = {}, withRolledBack }: { rows: Row[]; query?: RowQuery; withRolledBack: boolean } = $props();
  const account = useAccount();
  const drafts = draftsOf(account.current);
  const viewer = $derived(viewerOf(account.current.info));
  const wanted = $derived(rowFilter(query, account.current.tokens) ?? (() => true));
  // The badge of such a row is searched as a label would be.
  const rolledBack = $derived(
    account.current.rolledBack.filter((entry) => wanted(roughMovement(entry), 'Rolled back')),
  );

  let shownBefore: Row[] = [];
  const shown = $derived.by(() => {
    const ids = new Set(rows.map(({ id }) => id));
    const kept = shownBefore.filter(({ id }) => drafts.has(id) && !ids.has(id));
    // They are read from the history again, so that one that was rolled back is gone.
    const pushedOut = kept.flatMap(({ id }) => account.current.history().row(id) ?? []);
    shownBefore = pushedOut.length > 0 ? [...rows, ...pushedOut].sort((left, right) => right.slot - left.slot) : rows;
    return shownBefore;
  });
</script>

<div class="stack">
  {#if withRolledBack}<RolledBack entries={rolledBack} {viewer} />{/if}
  {#if shown.length > 0}
    <ol>
      {#each shown as row (row.id)}
        <Entry movement={row} {viewer}>{#snippet label()}<Label {row} />{/snippet}</Entry>
      {/each}
    </ol>
  {/if}
</div>
