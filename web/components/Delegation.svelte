<!-- @component Where stake and votes are delegated, inside a `<dl>`. If `linked`, a name leads to its page. -->
<script lang="ts">
  import { links } from '../lib/route';
  import DelegateName from './DelegateName.svelte';
  import Fact from './Fact.svelte';
  import Identifier from './Identifier.svelte';

  const { pool, drep, linked = false }: { pool?: string; drep?: string; linked?: boolean } = $props();
</script>

{#snippet named(of: 'pool' | 'drep', id: string, what: string)}
  {const href = $derived(linked ? links[of](id) : undefined)}
  <span><DelegateName {of} {id} {href} /><Identifier text={id} {what} {href} /></span>
{/snippet}

{#if pool}
  <Fact name="Stake pool">
    {@render named('pool', pool, 'pool’s id')}
  </Fact>
{/if}
{#if drep}
  <Fact name="DRep">
    {#if drep === 'alwaysAbstain'}
      Always abstains
    {:else if drep === 'alwaysNoConfidence'}
      Always votes no confidence
    {:else}
      {@render named('drep', drep, 'DRep’s id')}
    {/if}
  </Fact>
{/if}

<style>
  span {
    display: grid;
    justify-items: end;
    text-align: end;
  }

  span > :global(*) {
    justify-content: end;
  }
</style>
