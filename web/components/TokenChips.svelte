<!-- @component Tokens in little room, each with the ends of its fingerprint. Those past `limit` are only counted. -->
<script lang="ts">
  import type { Assets } from '../../workers/protocol';
  import { fingerprint, formatInteger, formatTokens, unitOf } from '../../workers/wallet';
  import { abbreviate } from '../lib/format';
  import { policyOf, tokensOf } from '../lib/tokens';
  import { useWallets } from '../state/context';
  import TokenName from './TokenName.svelte';

  interface Props {
    assets: Assets;
    limit: number;
    signed?: boolean;
    /** Lets the reader ask for the rest. A chip inside a link cannot. */
    expandable?: boolean;
  }

  const { assets, limit, signed = false, expandable = false }: Props = $props();
  const wallets = useWallets();
  let expanded = $state(false);
  const tokens = $derived(tokensOf(assets));
  const shown = $derived(expanded ? tokens : tokens.slice(0, limit));
  const rest = $derived(tokens.length - shown.length);
</script>

{#each shown as token (token.asset)}
  {const info = $derived(wallets.tokens.info(token.asset))}
  <span class="chip" title="Token of policy {policyOf(token.asset)}, in {unitOf(info)}">
    <strong>{formatTokens(token.quantity, info, signed)}</strong>
    <TokenName {info} short />
    <code class="muted">{abbreviate(fingerprint(token.asset), 4)}</code>
  </span>
{/each}
{#if rest > 0 && expandable}
  <button type="button" class="chip" onclick={() => (expanded = true)}>Show {formatInteger(rest)} more</button>
{:else if rest > 0}
  <span class="note">and {formatInteger(rest)} more</span>
{/if}

<style>
  .chip {
    max-width: 100%;
    padding: 0.1rem 0.5rem;
    border: 0;
    border-radius: 0.375rem;
    background: var(--sunken);
    font-size: 0.8125rem;
  }

  code {
    font-size: 0.6875rem;
    white-space: nowrap;
  }

  button {
    color: var(--accent);
  }
</style>
