<!-- @component A view's heading, which also names the tab. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, aside, children }: { title: string; aside?: Snippet; children?: Snippet } = $props();
</script>

<svelte:head><title>{title} · Perdix</title></svelte:head>

<div class="heading">
  <div class="spread">
    <h1>{title}</h1>
    {@render aside?.()}
  </div>
  {#if children}<div class="muted">{@render children()}</div>{/if}
</div>

<style>
  .heading {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
    padding-block: 0.5rem 0.25rem;
  }

  .spread {
    row-gap: 0.6rem;
  }
</style>
