<!-- @component Asks whether a site may see an account, and which. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Card from '../../components/Card.svelte';
  import Heading from '../../components/Heading.svelte';
  import { links } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { lastUsed } from '../../state/preferences';
  import { accountsOf, suitsSites, type Offered } from '../accounts';
  import AccountSelect from '../components/AccountSelect.svelte';
  import NoCollateral from '../components/NoCollateral.svelte';
  import type { Access } from '../grants';
  import type { Outcome } from '../messages';

  /** A site can have this window appear under a click that was meant for its page. */
  const ARMING_MILLISECONDS = 600;

  const { origin, onsettle }: { origin: string; onsettle: (outcome: Outcome) => void } = $props();
  const session = useSession();
  const accounts = $derived(accountsOf(session.wallets.list).filter(suitsSites));
  /** Not derived: what another tab does must not change the account under the user's click. */
  let picked = $state.raw(untrack(() => lastUsed(accounts, session.profile.store)));
  const chosen = $derived(
    accounts.find(({ wallet, info }) => wallet.id === picked?.wallet.id && info.index === picked.info.index) ??
      accounts[0],
  );
  let armed = $state(false);
  setTimeout(() => (armed = true), ARMING_MILLISECONDS);

  function connect({ wallet, info }: Offered) {
    onsettle({ result: { store: session.profile.store, wallet: wallet.id, account: info.index } satisfies Access });
  }
</script>

<Heading title="Connect this site?"><code>{origin}</code></Heading>

<Card title="Account on {session.profile.title}">
  {#if chosen}
    <AccountSelect label="Account" {accounts} {chosen} onchoose={(account) => (picked = account)} />
    <p>
      The site will see this account’s balance, addresses and public keys, and so its whole history. It can have signed
      transactions sent.
    </p>
    <p class="note">
      It cannot spend: each signature needs
      {chosen.wallet.device ? 'your Ledger' : 'your password, which you type only in a window like this one'}. You can
      disconnect it under <a href={links.sites}>Sites</a>.
    </p>
    {#key `${chosen.wallet.id}/${chosen.info.index}`}<NoCollateral {chosen} />{/key}
  {:else}
    <p>A watched address cannot be connected. <a href={links.wallets}>Add a wallet</a> first.</p>
  {/if}
</Card>

<div class="actions">
  <button type="button" class="button" onclick={() => window.close()}>Decline</button>
  <button type="button" class="button primary" disabled={!armed || !chosen} onclick={() => chosen && connect(chosen)}>
    Connect
  </button>
</div>

<style>
  code {
    color: var(--ink);
    font-size: 1rem;
    font-weight: 600;
  }
</style>
