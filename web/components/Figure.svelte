<!-- @component A named figure that stands out, inside a `<dl>`. A view has one `main` figure at most. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { name, main = false, children }: { name: string; main?: boolean; children: Snippet } = $props();
</script>

<div>
  <dt class="note">{name}</dt>
  <dd class={{ main }}>{@render children()}</dd>
</div>

<style>
  dd {
    font: 600 1.4rem/1.25 var(--serif);
    font-variant-numeric: lining-nums tabular-nums;
  }

  .main {
    font-size: clamp(1.6rem, 8.5vw, 2.9rem);
  }
</style>
