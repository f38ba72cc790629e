<script lang="ts">
  import type { Snippet } from 'svelte';

  const { tone, children }: { tone?: 'good' | 'warn' | 'bad'; children: Snippet } = $props();
</script>

<span class={tone}>{@render children()}</span>

<style>
  span {
    display: inline-flex;
    gap: 0.3rem;
    align-items: center;
    padding: 0.1rem 0.6rem;
    border-radius: 1rem;
    background: var(--sunken);
    color: var(--ink);
    font-size: 0.8125rem;
    font-weight: 600;
    white-space: nowrap;
  }

  .good {
    background: var(--good-wash);
    color: var(--good);
  }

  .warn {
    background: var(--warn-wash);
    color: var(--warn);
  }

  .bad {
    background: var(--bad-wash);
    color: var(--bad);
  }
</style>
