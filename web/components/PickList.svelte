<!-- @component A few items at a time, of which a click chooses one. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import Pager from './Pager.svelte';

  const PAGE_SIZE = 6;

  interface Props {
    label: string;
    items: Item[];
    item: Snippet<[Item]>;
    onpick: (item: Item) => void;
  }

  const { label, items, item, onpick }: Props = $props();
  let offset = $state(0);
</script>

{#if items.length > 0}
  <ul>
    {#each items.slice(offset, offset + PAGE_SIZE) as shown, at (offset + at)}
      <li><button type="button" class="spread" onclick={() => onpick(shown)}>{@render item(shown)}</button></li>
    {/each}
  </ul>
{/if}
<Pager {label} total={items.length} size={PAGE_SIZE} bind:offset />

<style>
  li {
    border-top: 1px solid var(--line);
  }

  button {
    width: 100%;
    padding: 0.6rem;
    border: 0;
    border-radius: 0.5rem;
    background: none;
    text-align: start;
  }

  button:hover {
    background: var(--sunken);
  }
</style>
