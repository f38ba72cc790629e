<!-- @component What several transactions do to the account's balance together. -->
<script lang="ts">
  import type { BatchReview } from '../../../workers/dapp';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import Notice from '../../components/Notice.svelte';
  import TokenList from '../../components/TokenList.svelte';

  const { total }: Pick<BatchReview, 'total'> = $props();
  const moved = $derived(Object.entries(total?.change.assets ?? {}));
  const sides = $derived(
    Object.entries({
      'Tokens that you give': moved.filter(([, quantity]) => BigInt(quantity) < 0n),
      'Tokens that you get': moved.filter(([, quantity]) => BigInt(quantity) > 0n),
    }).filter(([, tokens]) => tokens.length > 0),
  );
</script>

<Card title="Change to your balance, all together">
  <p class="net">
    {#if total}<Ada lovelace={total.change.lovelace} signed />{:else}Unknown{/if}
  </p>
  {#each sides as [title, tokens] (title)}
    <h3>{title} ({tokens.length})</h3>
    <TokenList assets={Object.fromEntries(tokens)} signed />
  {/each}
  {#if total}<dl><Fact name="Your fees, included"><Ada lovelace={total.fee} /></Fact></dl>{/if}
</Card>

{#if total?.losses}
  <Notice tone="warn" title="The site need not submit them all">
    <p>
      Some give you back what others take. If only those that take enter the chain, your balance changes by up to
      <Ada lovelace={total.losses.lovelace} signed />.
    </p>
    {#if Object.keys(total.losses.assets).length > 0}<TokenList assets={total.losses.assets} signed />{/if}
  </Notice>
{/if}

<style>
  .net {
    font-size: 1.75rem;
    font-weight: 600;
  }
</style>
