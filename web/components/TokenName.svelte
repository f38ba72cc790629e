<!--
@component A token's name, or with `short` its ticker if it has one, and its cautions. The text is isolated and clipped,
so it cannot reorder or paint over what is around it.
-->
<script lang="ts">
  import { cautionsOf, labelAfterName, type TokenInfo } from '../../workers/wallet';
  import { ownNameOf } from '../lib/tokens';
  import Badge from './Badge.svelte';

  const { info, short = false }: { info: TokenInfo; short?: boolean } = $props();
  const text = $derived(short ? (info.ticker ?? info.name) : (info.name ?? info.ticker));
  const label = $derived(labelAfterName(info));
  const own = $derived(ownNameOf(info.asset));
</script>

{#if text !== null}
  <bdi>{text}</bdi>
  {#if label !== undefined}<span class="note" title="The name’s CIP-67 label">({label})</span>{/if}
{:else if own.spelling === 'hex'}
  <code title="The name is not printable text, so these are its bytes">
    <span class="muted">hex</span>
    {own.name}
  </code>
{:else}
  <em class="muted">no name</em>
{/if}
{#each cautionsOf(info) as caution (caution)}
  <span class="caution"><Badge tone={caution === 'unverified' ? 'warn' : 'bad'}>{caution}</Badge></span>
{/each}

<style>
  bdi {
    display: inline-block;
    max-width: 100%;
    overflow: clip;
    overflow-wrap: anywhere;
  }

  .caution {
    display: inline-block;
  }

  .caution + .caution {
    margin-inline-start: 0.25rem;
  }
</style>
