<!-- @component What a transaction did to the viewer's money. -->
<script lang="ts">
  import type { HistoryEntry, Transaction } from '../../../workers/types';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import DirectionMark from '../../components/DirectionMark.svelte';
  import Figure from '../../components/Figure.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import TokenChips from '../../components/TokenChips.svelte';
  import { DIRECTIONS, fundedBy, movementIn } from '../../lib/movement';
  import { links, type Viewer } from '../../lib/route';

  const { transaction, change, viewer }: { transaction: Transaction; change: HistoryEntry; viewer: Viewer } = $props();
  const { direction, net, withdrawn } = $derived(movementIn(transaction, change));
  const funder = $derived(fundedBy(transaction));
</script>

<Card>
  <div class="amount">
    <DirectionMark {direction} />
    <dl><Figure name={DIRECTIONS[direction]} main><Ada lovelace={net} signed /></Figure></dl>
  </div>
  {#if Object.keys(change.assets).length > 0}
    <div class="cluster"><TokenChips assets={change.assets} limit={8} signed expandable /></div>
  {/if}
  <div class="muted">
    <p>The net change for <Identifier text={viewer.id} what="owner" href={links.owner(viewer)} /></p>
    {#if funder === 'shared'}
      <p>Others put money in too, so the fee is not necessarily this owner’s.</p>
    {:else if funder === 'viewer' && transaction.valid}
      <p>It includes the fee{BigInt(transaction.deposits) > 0n ? ' and the deposits' : ''}.</p>
    {:else if funder === 'viewer' && transaction.fee !== null && transaction.outputs.some((output) => !output.own)}
      <p>The network kept <Ada lovelace={transaction.fee} />. The rest was returned, but to another address.</p>
    {/if}
    {#if withdrawn > 0n}
      <p>
        It leaves out <Ada lovelace={withdrawn} /> taken from the reward account: that was already this owner’s money.
      </p>
    {/if}
  </div>
</Card>

<style>
  .amount {
    display: flex;
    gap: 0.9rem;
    align-items: center;
    font-size: clamp(1rem, 3vw, 1.4rem);
  }
</style>
