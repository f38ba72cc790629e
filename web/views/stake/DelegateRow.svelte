<!-- @component A pool or a DRep in its list. `url` is its own word from the chain, shown as text if it has no name. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Badge from '../../components/Badge.svelte';
  import DelegateName from '../../components/DelegateName.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { links } from '../../lib/route';
  import { useWallets } from '../../state/context';

  interface Props {
    id: string;
    of: 'pool' | 'drep';
    url: string | undefined;
    flaws: string[];
    current: boolean;
    onchoose: (id: string) => void;
    /** Pairs of `<dt>` and `<dd>`, each in a `<div>`. */
    children: Snippet;
  }

  const { id, of, url, flaws, current, onchoose, children }: Props = $props();
  const wallets = useWallets();
  const isNamed = $derived(wallets.names[of](id) !== undefined);
  const href = $derived(links[of](id));
</script>

<li aria-label={id}>
  <div class="who">
    <DelegateName {of} {id} {href} />
    <Identifier text={id} what={of === 'pool' ? 'pool’s id' : 'DRep’s id'} href={isNamed ? undefined : href} />
    {#if url && !isNamed}<bdi class="note" title={url}>{url}</bdi>{/if}
    {#if flaws.length > 0}
      <div class="cluster">
        {#each flaws as flaw (flaw)}<Badge tone="warn">{flaw}</Badge>{/each}
      </div>
    {/if}
  </div>
  <dl>{@render children()}</dl>
  <div class="choose">
    {#if current}
      <Badge tone="good">Your choice</Badge>
    {:else}
      <button type="button" class="button small" onclick={() => onchoose(id)}>Delegate</button>
    {/if}
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(14.5rem, 29%) minmax(0, 1fr) 6.5rem;
    gap: 0.5rem 1rem;
    align-items: center;
  }

  .who {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.1rem;
  }

  .who :global(code) {
    font-size: 0.8125rem;
  }

  bdi {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(4rem, 1fr));
    gap: 0.4rem 0.6rem;
  }

  dl :global(dt) {
    color: var(--muted);
    font-size: 0.8125rem;
  }

  .choose {
    justify-self: end;
  }

  /* Below this, a pool's figures do not fit beside its name. */
  @media (max-width: 62rem) {
    li {
      grid-template-columns: minmax(0, 1fr) auto;
    }

    dl {
      grid-area: 2 / span 2;
    }
  }
</style>
