<!-- @component Gives way to the account that was last used on this network, or else to the first. -->
<script lang="ts">
  import Loading from '../../components/Loading.svelte';
  import { links } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { lastUsed } from '../../state/preferences';
  import Welcome from './Welcome.svelte';

  const session = useSession();
  const { wallets } = session;
  const accounts = $derived(wallets.list.flatMap((wallet) => wallet.accounts.map((info) => ({ wallet, info }))));
  const account = $derived(lastUsed(accounts, session.profile.store));

  $effect(() => {
    if (account) location.replace(links.wallet(account));
  });
</script>

{#if wallets.loaded && !account && session.phase !== 'opening'}
  <Welcome />
{:else}
  <Loading text="Opening your wallets…" />
{/if}
