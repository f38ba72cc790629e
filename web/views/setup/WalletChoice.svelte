<!-- @component The wallets that a new network will start with, and the ways to add one. -->
<script lang="ts">
  import { canSign, type WalletInfo } from '../../../workers/wallet';
  import Field from '../../components/Field.svelte';
  import Icon from '../../components/Icon.svelte';
  import { walletIcon } from '../../lib/unlock';

  interface Props {
    /** Undefined until there is a network. */
    wallets: WalletInfo[] | undefined;
    /** IDs to watch, as they are typed. */
    typedIds: string;
    idsProblem: string | undefined;
    onadd: (way: 'create' | 'restore' | 'ledger') => void;
  }

  let { wallets, typedIds = $bindable(), idsProblem = $bindable(), onadd }: Props = $props();
  let watching = $state(false);
  const disabled = $derived(!wallets);
</script>

{#if wallets?.length}
  <ul aria-label="Your wallets">
    {#each wallets as wallet (wallet.id)}
      <li>
        <Icon name={walletIcon(wallet)} />
        <strong><bdi>{wallet.name}</bdi></strong>
        <span class="note">{canSign(wallet) ? 'Ready' : 'Watch only'}</span>
      </li>
    {/each}
  </ul>
{:else}
  <p class="muted">Add it now, and its whole history is gathered while the chain is checked.</p>
{/if}

<div class="ways">
  <button type="button" class="button" {disabled} onclick={() => onadd('restore')}>
    <Icon name="key" />Restore a wallet
  </button>
  <button type="button" class="button" {disabled} onclick={() => onadd('create')}>
    <Icon name="plus" />Create a wallet
  </button>
  <button type="button" class="button" {disabled} onclick={() => onadd('ledger')}>
    <Icon name="device" />Connect a Ledger
  </button>
  <button type="button" class="button" {disabled} aria-expanded={watching} onclick={() => (watching = !watching)}>
    <Icon name="eye" />Watch a wallet
  </button>
</div>

{#if watching || typedIds !== '' || idsProblem}
  <Field
    label="Wallets to watch"
    rows={2}
    hint="One a line: an account key, a stake address or an address. No secret is needed."
    error={idsProblem}
    oninput={() => (idsProblem = undefined)}
    bind:value={typedIds}
  />
{/if}

<style>
  ul {
    display: grid;
    gap: 0.4rem;
  }

  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    gap: 0.6rem;
    align-items: center;
    padding: 0.6rem 0.85rem;
    border-radius: 0.6rem;
    background: var(--good-wash);
  }

  .ways {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(15rem, 100%), 1fr));
    gap: 0.6rem;
  }
</style>
