<!-- @component Where stake and votes are delegated, inside a `<dl>`. -->
<script lang="ts">
  import DelegateName from './DelegateName.svelte';
  import Fact from './Fact.svelte';
  import Identifier from './Identifier.svelte';

  const { pool, drep }: { pool?: string; drep?: string } = $props();
</script>

{#if pool}
  <Fact name="Stake pool">
    <span><DelegateName of="pool" id={pool} /><Identifier text={pool} what="pool’s id" /></span>
  </Fact>
{/if}
{#if drep}
  <Fact name="Voting power">
    {#if drep === 'alwaysAbstain'}
      Always abstains
    {:else if drep === 'alwaysNoConfidence'}
      Always votes no confidence
    {:else}
      <span><DelegateName of="drep" id={drep} /><Identifier text={drep} what="DRep’s id" /></span>
    {/if}
  </Fact>
{/if}

<style>
  /* So that it stays at the right when it gets a line of its own. */
  :global(dd):has(> span) {
    flex-grow: 1;
  }

  span {
    display: grid;
    justify-items: end;
    text-align: end;
  }

  span > :global(*) {
    justify-content: end;
  }
</style>
