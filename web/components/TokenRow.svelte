<!--
@component A token with what tells it from others of its name. With `whole`, its fingerprint is not shortened. With
`exact`, as before signing, it also gives the count of smallest units. A `brief` one leaves out its
policy and copy buttons where there is little room. `onopen` makes its name a button.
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
    brief?: boolean;
    onopen?: () => void;
  }

  const { token, signed = false, whole = false, exact = false, brief = false, onopen }: Props = $props();
  const wallets = useWallets();
  const info = $derived(wallets.tokens.info(token.asset));
  const policy = $derived(policyOf(token.asset));
</script>

<div class={['token', { brief }]}>
  <TokenMark {info} />
  <div class="parts">
    {#if onopen}
      <button type="button" class="name" aria-haspopup="dialog" onclick={onopen}><TokenName {info} /></button>
    {:else}
      <span class="name"><TokenName {info} /></span>
    {/if}
    <span class="amount"><TokenAmount {info} quantity={token.quantity} {signed} {exact} /></span>
    <div class="note ids">
      <Identifier text={fingerprint(token.asset)} what="token’s fingerprint" {whole} />
      <span class="policy">
        Policy&nbsp;<code title={policy}>{abbreviate(policy, 4)}</code>
        <CopyButton text={token.asset} what="token’s policy and name" />
      </span>
    </div>
  </div>
</div>

<style>
  .token {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    column-gap: 0.75rem;
    align-items: start;
    container-type: inline-size;
  }

  .parts {
    display: grid;
    grid-template-columns: minmax(0, 1fr) fit-content(60%);
    column-gap: 0.75rem;
    align-items: start;
  }

  .name {
    justify-self: start;
    max-width: 100%;
    font-weight: 600;
  }

  .ids {
    display: flex;
    flex-wrap: wrap;
    grid-column: 1 / -1;
    gap: 0 0.6rem;
  }

  .policy {
    display: flex;
    gap: 0.15rem;
    align-items: center;
  }

  /* With room, the second line of an amount lies beside the ids, so that all rows are as high. */
  @container (min-width: 38rem) {
    .amount {
      grid-row: span 2;
    }

    .ids {
      grid-column: 1;
    }
  }

  @container (max-width: 38rem) {
    .brief .amount {
      grid-row: span 2;
    }

    .brief .ids {
      grid-column: 1;
    }

    .brief .policy,
    .brief .ids :global(button) {
      display: none;
    }
  }

  button {
    min-height: 1.5rem;
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    text-align: start;
  }

  button:hover :global(bdi) {
    text-decoration: underline;
  }
</style>
