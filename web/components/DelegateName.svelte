<!-- @component What a pool or a DRep calls itself, with a warning if it can be taken for another. Empty if it has no name. -->
<script lang="ts">
  import { namesakeFlaws } from '../lib/namesakes';
  import { useWallets } from '../state/context';
  import Badge from './Badge.svelte';

  const { of, id, href }: { of: 'pool' | 'drep'; id: string; href?: string } = $props();
  const wallets = useWallets();
  const named = $derived(wallets.names[of](id));
</script>

{#if named}
  <span class="name">
    <svelte:element this={href ? 'a' : 'span'} {href} class="label">
      {#if 'ticker' in named}<bdi class="ticker">{named.ticker}</bdi>{/if}
      <bdi>{named.name}</bdi>
    </svelte:element>
    {#each namesakeFlaws(named) as { title, grave } (title)}<Badge tone={grave ? 'bad' : 'warn'}>{title}</Badge>{/each}
  </span>
{/if}

<style>
  .name {
    display: inline-flex;
    flex-wrap: wrap;
    gap: 0.2rem 0.4rem;
    align-items: center;
    max-width: 100%;
  }

  .label {
    min-width: 0;
    color: var(--ink);
    font-weight: 600;
    text-decoration: none;
    overflow-wrap: anywhere;
  }

  a:hover {
    color: var(--accent);
    text-decoration: underline;
  }

  .ticker {
    display: inline-block;
    margin-right: 0.15rem;
    padding: 0.05rem 0.4rem;
    border-radius: 0.3rem;
    background: var(--slate);
    color: var(--on-slate);
    font-size: 0.8125rem;
    letter-spacing: 0.03em;
    vertical-align: 0.08em;
  }
</style>
