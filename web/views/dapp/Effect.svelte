<!-- @component What a transaction does to the account's balance, and what it could cost if a script fails. -->
<script lang="ts">
  import { partsOf } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import TokenList from '../../components/TokenList.svelte';
  import type { Reviewed } from './reviewed';

  const FEES = {
    own: 'Fee',
    shared: 'Fee, shared with others',
    foreign: 'Fee, paid by others',
    script: 'Fee, taken from the script’s funds',
  };

  const { review }: { review: Reviewed } = $props();
  const { change, collateral, released, withdrawn, check } = $derived(review);
  const amount = $derived(BigInt(change?.amount ?? 0));
  const spendsScript = $derived(check.inputs.some(({ address }) => partsOf(address).payment?.script));
  const othersGive = $derived(change?.funding === 'shared' || change?.funding === 'foreign');
  const source = $derived(spendsScript && !othersGive ? 'Comes from a script' : 'Comes from others');
  const moved = $derived(Object.entries(change?.assets ?? {}));
  const forfeited = $derived(Object.entries(collateral?.assets ?? {}));
</script>

<!-- Apart and counted, so that a heap of worthless gifts cannot push a loss out of sight. -->
{#snippet tokens(title: string, quantities: [string, string][], signed = true)}
  {#if quantities.length > 0}
    <h3>{title} ({quantities.length})</h3>
    <TokenList assets={Object.fromEntries(quantities)} {signed} exact />
  {/if}
{/snippet}

{#if !check.valid}
  <Card title="Collateral that you lose, as it stands">
    <p class="net">
      {#if collateral}<Ada lovelace={-BigInt(collateral.lovelace)} signed />{:else}Unknown{/if}
    </p>
    {@render tokens('Tokens that you lose', forfeited, false)}
  </Card>
{/if}

<Card title={check.valid ? 'Change to your balance' : 'Change to your balance, without the mark'}>
  <p class="net">
    {#if change}<Ada lovelace={change.net} signed />{:else}Unknown{/if}
  </p>
  {@render tokens(
    'Tokens that you give',
    moved.filter(([, quantity]) => BigInt(quantity) < 0n),
  )}
  {@render tokens(
    'Tokens that you get',
    moved.filter(([, quantity]) => BigInt(quantity) > 0n),
  )}
  <dl>
    {#if amount < 0n}<Fact name="Goes to others"><Ada lovelace={-amount} /></Fact>{/if}
    {#if amount > 0n}<Fact name={source}><Ada lovelace={amount} /></Fact>{/if}
    <Fact name={change ? FEES[change.funding] : 'Fee'}><Ada lovelace={check.fee} /></Fact>
    {#if change && change.deposit !== '0'}<Fact name="Locked as your deposit">
        <Ada lovelace={change.deposit} />
      </Fact>{/if}
    {#if change && change.refund !== '0'}<Fact name="Freed from your deposit">
        <Ada lovelace={change.refund} />
      </Fact>{/if}
    {#if withdrawn !== '0'}<Fact name="Taken from your rewards"><Ada lovelace={withdrawn} /></Fact>{/if}
    {#if released}<Fact name="Leaves a script, for others"><Ada lovelace={released.lovelace} /></Fact>{/if}
    {#if check.donation !== '0'}<Fact name="Given to the treasury"><Ada lovelace={check.donation} /></Fact>{/if}
    {#if check.valid && collateral?.lovelace !== '0'}
      <Fact name="Lost instead if a script fails">
        {#if collateral}<Ada lovelace={collateral.lovelace} />{:else}Unknown{/if}
      </Fact>
    {/if}
  </dl>
  {@render tokens('Tokens that leave a script, for others', Object.entries(released?.assets ?? {}), false)}
  {#if check.valid}{@render tokens('Tokens lost if a script fails', forfeited, false)}{/if}
</Card>

<style>
  .net {
    font-size: 1.75rem;
    font-weight: 600;
  }
</style>
