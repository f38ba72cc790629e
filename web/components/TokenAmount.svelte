<!--
@component A quantity of a token. Its count of smallest units follows where its decimals are unverified, or with
`exact`. Where they are unknown, the amount is that count, and says so.
-->
<script lang="ts">
  import { formatTokens, smallestUnits, type TokenInfo } from '../../workers/wallet';

  interface Props {
    info: TokenInfo;
    quantity: bigint;
    signed?: boolean;
    exact?: boolean;
  }

  const { info, quantity, signed = false, exact = false }: Props = $props();
  const isSingle = $derived(quantity === 1n || quantity === -1n);
</script>

<span class="amount">
  <span>
    <strong>{formatTokens(quantity, info, signed)}</strong>
    {#if info.ticker && info.decimals !== null}<bdi class="muted">{info.ticker}</bdi>{/if}
  </span>
  {#if info.decimals === null && (exact || !isSingle)}
    <span class="note" title="Its decimals are unknown">smallest {isSingle ? 'unit' : 'units'}</span>
  {:else if info.decimals && (exact || info.sources.decimals === 'unverified')}
    <span class="note">{smallestUnits(quantity, signed)}</span>
  {/if}
</span>

<style>
  .amount {
    display: grid;
    margin-inline-start: auto;
    font-variant-numeric: tabular-nums;
    text-align: end;
    overflow-wrap: anywhere;
  }

  .note {
    line-height: 1.25;
  }

  bdi {
    display: inline-block;
    overflow: clip;
    vertical-align: bottom;
  }
</style>
