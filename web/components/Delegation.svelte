<!-- @component Where stake and votes are delegated, inside a `<dl>`. -->
<script lang="ts">
  import Fact from './Fact.svelte';
  import Identifier from './Identifier.svelte';

  const { pool, drep }: { pool?: string; drep?: string } = $props();
</script>

{#if pool}
  <Fact name="Stake pool"><Identifier text={pool} what="pool’s id" /></Fact>
{/if}
{#if drep}
  <Fact name="Voting power">
    {#if drep === 'alwaysAbstain'}
      Always abstains
    {:else if drep === 'alwaysNoConfidence'}
      Always votes no confidence
    {:else}
      <Identifier text={drep} what="DRep’s id" />
    {/if}
  </Fact>
{/if}
