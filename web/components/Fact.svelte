<!-- @component A named value, inside a `<dl>`. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { name, children }: { name: string; children: Snippet } = $props();
</script>

<div>
  <dt class="muted">{name}</dt>
  <dd>{@render children()}</dd>
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1rem;
    align-items: baseline;
    justify-content: space-between;
    padding-block: 0.5rem;
    border-top: 1px solid color-mix(in srgb, var(--ink) 11%, transparent);
  }

  div:last-child {
    padding-bottom: 0;
  }

  dd {
    min-width: 0;
  }
</style>
