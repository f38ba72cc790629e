<!-- @component What the tabs of one account share: its name, the tabs, and what its figures may lack. -->
<script lang="ts">
  import type { AccountInfo, WalletInfo } from '../../../workers/wallet/wallet-api';
  import Answer from '../../components/Answer.svelte';
  import Heading from '../../components/Heading.svelte';
  import Tabs from '../../components/Tabs.svelte';
  import { links, type WalletTab } from '../../lib/route';
  import { openAccount } from '../../state/open-account';
  import AccountScope from './AccountScope.svelte';
  import { TABS } from './tabs';

  const { wallet, info, tab }: { wallet: WalletInfo; info: AccountInfo; tab: WalletTab } = $props();
  // svelte-ignore state_referenced_locally
  const query = openAccount(wallet.id, info.index);
  const View = $derived(TABS[tab].view);
  const tabs = $derived(
    (Object.keys(TABS) as WalletTab[]).map((name) => ({
      ...TABS[name],
      href: links.wallet({ wallet, info }, name),
      current: name === tab,
    })),
  );
</script>

<Heading title={wallet.name} />
<Tabs label="Wallet" {tabs} />
<Answer {query} sought="account">
  {#snippet children(account)}
    <AccountScope {account}><View /></AccountScope>
  {/snippet}
</Answer>
