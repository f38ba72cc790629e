<!-- @component A named value, inside a `<dl>`. A `part` belongs to the sum above it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { name, part = false, children }: { name: string; part?: boolean; children: Snippet } = $props();
</script>

<div class={{ part }}>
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

  .part {
    padding: 0 0 0.4rem 1rem;
    border-top: 0;
    font-size: 0.875rem;
  }

  div:last-child {
    padding-bottom: 0;
  }

  dd {
    min-width: 0;
    /* So that it stays at the right when it gets a line of its own. */
    margin-inline-start: auto;
  }
</style>
