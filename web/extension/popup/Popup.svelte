<!-- @component The toolbar's popup. Its links open the full page. -->
<script lang="ts">
  import { links } from '../../lib/route';
  import type { Networks } from '../../state/networks.svelte';
  import { lastUsed, noteUse } from '../../state/preferences';
  import { accountsOf } from '../accounts';
  import AccountSelect from '../components/AccountSelect.svelte';
  import Window from '../components/Window.svelte';
  import WithAccount from '../components/WithAccount.svelte';
  import Glance from './Glance.svelte';

  const { networks }: { networks: Networks } = $props();
  const store = $derived(networks.session?.profile.store ?? '');
  const accounts = $derived(accountsOf(networks.session?.wallets.list ?? []));
  const chosen = $derived(lastUsed(accounts, store));
</script>

<div class="popup">
  <Window {networks}>
    {#snippet aside()}
      <nav class="cluster" aria-label="Full page">
        {#if networks.session}<a class="button small quiet" href={links.sites}>Sites</a>{/if}
        <a class="button small" href={links.home}>Full page</a>
      </nav>
    {/snippet}
    {#if chosen}
      <h1 class={{ spoken: accounts.length > 1 }}>{chosen.title}</h1>
      {#if accounts.length > 1}<AccountSelect
          label="Account"
          {accounts}
          {chosen}
          onchoose={(account) => noteUse(account, store)}
        />{/if}
      {#if networks.session?.status}
        {#key `${chosen.wallet.id}/${chosen.info.index}`}
          <WithAccount id={chosen.wallet.id} index={chosen.info.index}>
            {#snippet view()}<Glance />{/snippet}
          </WithAccount>
        {/key}
      {/if}
    {/if}
  </Window>
</div>

<style>
  /* A popup takes its size from its content, and would jump as that fills in. */
  .popup {
    contain: inline-size;
    min-width: 25rem;
    min-height: 37.5rem;
  }

  h1 {
    font-size: 1.3rem;
  }
</style>
