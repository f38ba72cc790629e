<!-- @component Something the reader should know. A `bad` one interrupts a screen reader. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';

  interface Props {
    tone: 'calm' | 'warn' | 'bad';
    title?: string;
    actions?: Snippet;
    children: Snippet;
  }

  const { tone, title, actions, children }: Props = $props();
</script>

<div class="notice {tone}" role={tone === 'bad' ? 'alert' : undefined}>
  <span class="mark"><Icon name={tone === 'calm' ? 'info' : 'warning'} /></span>
  <div class="body">
    {#if title}<strong>{title}</strong>{/if}
    {@render children()}
    {#if actions}<div class="cluster">{@render actions()}</div>{/if}
  </div>
</div>

<style>
  .notice {
    display: flex;
    gap: 0.7rem;
    align-items: baseline;
    padding: 0.85rem 1rem;
    border-radius: var(--radius);
    background: var(--sunken);
  }

  .body {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.3rem;
  }

  .cluster {
    margin-top: 0.4rem;
  }

  .warn {
    background: var(--warn-wash);
  }

  .bad {
    background: var(--bad-wash);
  }

  .warn :is(.mark, strong) {
    color: var(--warn);
  }

  .bad :is(.mark, strong) {
    color: var(--bad);
  }
</style>
