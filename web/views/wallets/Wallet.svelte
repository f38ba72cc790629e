<!-- @component The account that a route names, if it is still here. -->
<script lang="ts">
  import Heading from '../../components/Heading.svelte';
  import Loading from '../../components/Loading.svelte';
  import { links, type WalletTab } from '../../lib/route';
  import { useWallets } from '../../state/context';
  import AccountFrame from './AccountFrame.svelte';

  const { id, index, tab }: { id: string; index: number; tab: WalletTab } = $props();
  const wallets = useWallets();
  const wallet = $derived(wallets.list.find((other) => other.id === id));
  const info = $derived(wallet?.accounts.find((account) => account.index === index));
</script>

{#if wallet && info}
  <AccountFrame {wallet} {info} {tab} />
{:else if wallets.loaded}
  <Heading title="No such wallet">
    It was removed, or it belongs to another network or browser. <a href={links.wallets}>See your wallets</a>.
  </Heading>
{:else}
  <Loading text="Opening the wallet…" />
{/if}
