<!-- @component What one address gets. The address is whole, since a look-alike's ends can be made to match. -->
<script lang="ts">
  import type { Amount, Assets } from '../../../workers/protocol';
  import { recognise, type ResolvedHandle } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import TokenList from '../../components/TokenList.svelte';
  import { useAccount, useWallets } from '../../state/context';
  import Lookalike from '../contacts/Lookalike.svelte';

  interface Props {
    address: string;
    lovelace: Amount;
    assets: Assets;
    /** Those of the whole payment. */
    handles?: ResolvedHandle[];
  }

  const { address, lovelace, assets, handles = [] }: Props = $props();
  const names = $derived([...new Set(handles.filter((it) => it.address === address).map((it) => it.handle))]);
  const [account, wallets] = [useAccount(), useWallets()];
  const { contact, resembles } = $derived(recognise(address, account.current, wallets.contacts));
</script>

<div class="payee">
  <div class="spread">
    <span class="muted">
      To {#if names.length > 0}<strong>{names.join(', ')}</strong>{/if}
      {#if contact}<strong><bdi>{contact}</bdi></strong> <Badge>Contact</Badge>{/if}
      {#if account.current.owns(address)}<Badge>This account</Badge>{/if}
    </span>
    <span class="amount"><Ada {lovelace} /></span>
  </div>
  <code>{address}</code>
  {#if Object.keys(assets).length > 0}<TokenList {assets} exact />{/if}
</div>
{#if resembles}<Lookalike {resembles} />{/if}

<style>
  .payee {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.4rem;
    padding: 0.8rem 1rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--paper);
  }

  strong {
    color: var(--ink);
  }

  .amount {
    font-size: 1.15rem;
  }
</style>
