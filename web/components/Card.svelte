<!-- @component A section of a view. `aside` goes opposite the title. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, aside, children }: { title?: string; aside?: Snippet; children: Snippet } = $props();
  const id = $props.id();
</script>

<section aria-labelledby={title ? id : undefined}>
  {#if title}
    <div class="spread">
      <h2 {id}>{title}</h2>
      {@render aside?.()}
    </div>
  {/if}
  {@render children()}
</section>

<style>
  .spread {
    row-gap: 0.5rem;
  }

  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.9rem;
    align-content: start;
    padding: var(--inset);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  /* A dialog is a frame already, and has the larger title. */
  :global(dialog) section {
    gap: 0.5rem;
    padding: 0;
    border: 0;
  }

  :global(dialog) h2 {
    font-size: 1.1rem;
  }
</style>
