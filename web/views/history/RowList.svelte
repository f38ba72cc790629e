<!-- @component Rows of the account's history with their labels, below what was rolled back. -->
<script lang="ts">
  import type { Row } from '../../../workers/wallet/wallet-api';
  import { viewerOf } from '../../lib/movement';
  import { useAccount } from '../../state/context';
  import Entry from './Entry.svelte';
  import Label from './Label.svelte';
  import RolledBack from './RolledBack.svelte';

  const { rows, withRolledBack }: { rows: Row[]; withRolledBack: boolean } = $props();
  const account = useAccount();
  const viewer = $derived(viewerOf(account.current.info));
</script>

<div class="stack">
  {#if withRolledBack}<RolledBack entries={account.current.rolledBack} {viewer} />{/if}
  {#if rows.length > 0}
    <ol>
      {#each rows as row (row.id)}
        <Entry movement={row} {viewer}>{#snippet label()}<Label {row} />{/snippet}</Entry>
      {/each}
    </ol>
  {/if}
</div>
