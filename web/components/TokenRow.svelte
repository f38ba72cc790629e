<!--
@component A token with what tells it from others of its name. With `whole`, its fingerprint is not shortened. With
`exact`, as before signing, it also gives the count of smallest units. `onopen` makes its name a button.
-->
<script lang="ts">
  import { fingerprint } from '../../workers/wallet';
  import { abbreviate } from '../lib/format';
  import { policyOf, type Token } from '../lib/tokens';
  import { useWallets } from '../state/context';
  import CopyButton from './CopyButton.svelte';
  import Identifier from './Identifier.svelte';
  import TokenAmount from './TokenAmount.svelte';
  import TokenMark from './TokenMark.svelte';
  import TokenName from './TokenName.svelte';

  interface Props {
    token: Token;
    signed?: boolean;
    whole?: boolean;
    exact?: boolean;
    onopen?: () => void;
  }

  const { token, signed = false, whole = false, exact = false, onopen }: Props = $props();
  const wallets = useWallets();
  const info = $derived(wallets.tokens.info(token.asset));
  const policy = $derived(policyOf(token.asset));
</script>

<div class="token">
  <TokenMark {info} />
  <div class="spread">
    {#if onopen}
      <button type="button" aria-haspopup="dialog" onclick={onopen}><TokenName {info} /></button>
    {:else}
      <span><TokenName {info} /></span>
    {/if}
    <TokenAmount {info} quantity={token.quantity} {signed} {exact} />
  </div>
  <div class="note names">
    <Identifier text={fingerprint(token.asset)} what="token’s fingerprint" {whole} />
    <span class="policy">
      Policy&nbsp;<code title={policy}>{abbreviate(policy, 4)}</code>
      <CopyButton text={token.asset} what="token’s policy and name" />
    </span>
  </div>
</div>

<style>
  .token {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    column-gap: 0.75rem;
    align-items: center;
  }

  .spread {
    row-gap: 0;
    min-height: 2.25rem;
  }

  .spread > :first-child {
    min-width: 0;
  }

  button {
    min-height: 1.5rem;
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    font-weight: 600;
    text-align: start;
  }

  button:hover :global(bdi) {
    text-decoration: underline;
  }

  .names {
    display: flex;
    flex-wrap: wrap;
    grid-column: 2;
    gap: 0 0.6rem;
  }

  .policy {
    display: flex;
    gap: 0.15rem;
    align-items: center;
  }
</style>
