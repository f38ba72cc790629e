<!-- @component A view's heading, which also names the tab. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, aside, children }: { title: string; aside?: Snippet; children?: Snippet } = $props();
</script>

<svelte:head><title>{title} · Perdix</title></svelte:head>

<div class="heading">
  <div class="text">
    <h1>{title}</h1>
    {#if children}<div class="muted">{@render children()}</div>{/if}
  </div>
  {@render aside?.()}
</div>

<style>
  .heading {
    display: flex;
    flex-wrap: wrap;
    gap: 0.8rem 1.5rem;
    align-items: start;
    padding-block: 0.5rem 0.25rem;
  }

  .text {
    display: grid;
    flex: 1 1 24rem;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }
</style>
