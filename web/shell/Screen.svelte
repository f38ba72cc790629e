<!-- @component The view that a route names. It is mounted afresh for each session and each screen. -->
<script lang="ts">
  import type { Component } from 'svelte';
  import Heading from '../components/Heading.svelte';
  import Loading from '../components/Loading.svelte';
  import { links, type Route } from '../lib/route';
  import { provideSession } from '../state/context';
  import type { Session } from '../state/session.svelte';
  import Block from '../views/Block.svelte';
  import Chain from '../views/chain/Chain.svelte';
  import AddressBook from '../views/contacts/AddressBook.svelte';
  import Epoch from '../views/epochs/Epoch.svelte';
  import Epochs from '../views/epochs/Epochs.svelte';
  import DRep from '../views/lookup/DRep.svelte';
  import Pool from '../views/lookup/Pool.svelte';
  import Token from '../views/lookup/Token.svelte';
  import Owner from '../views/owner/Owner.svelte';
  import Search from '../views/Search.svelte';
  import Settings from '../views/settings/Settings.svelte';
  import Storage from '../views/storage/Storage.svelte';
  import Transaction from '../views/transaction/Transaction.svelte';
  import Create from '../views/wallets/add/Create.svelte';
  import Ledger from '../views/wallets/add/Ledger.svelte';
  import Restore from '../views/wallets/add/Restore.svelte';
  import Watch from '../views/wallets/add/Watch.svelte';
  import Backup from '../views/wallets/backup/Backup.svelte';
  import Home from '../views/wallets/Home.svelte';
  import Sweep from '../views/wallets/sweep/Sweep.svelte';
  import Wallet from '../views/wallets/Wallet.svelte';
  import Wallets from '../views/wallets/Wallets.svelte';
  import KeysAtRisk from './KeysAtRisk.svelte';
  import StoreNotices from './StoreNotices.svelte';

  const { session, route, Sites }: { session: Session; route: Route; Sites?: Component } = $props();
  // svelte-ignore state_referenced_locally
  provideSession(session);
</script>

<StoreNotices view={route.view} />
{#if route.view === 'wallets' || route.view === 'wallet'}<KeysAtRisk />{/if}

{#if route.view === 'settings'}
  <Settings />
{:else if route.view === 'storage'}
  <Storage />
{:else if route.view === 'sites' && Sites}
  <Sites />
{:else if route.view === 'home'}
  <Home />
{:else if route.view === 'wallets'}
  <Wallets />
{:else if route.view === 'wallet'}
  <Wallet id={route.id} index={route.index} tab={route.tab} />
{:else if route.view === 'create'}
  <Create />
{:else if route.view === 'restore'}
  <Restore />
{:else if route.view === 'ledger'}
  <Ledger />
{:else if route.view === 'watch'}
  <Watch />
{:else if route.view === 'backup'}
  <Backup />
{:else if session.phase === 'opening'}
  <Loading text="Opening the chain data…" />
{:else if session.phase === 'unopened'}
  <Heading title="Nothing to show yet">This page will fill in once the chain data is open.</Heading>
{:else if route.view === 'chain'}
  <Chain />
{:else if route.view === 'unknown' || route.view === 'sites'}
  <Heading title="No such page">This link leads nowhere. <a href={links.home}>Go to your wallet</a>.</Heading>
{:else if !session.status}
  <Heading title="Nothing to show yet">
    No block has been checked. This page will fill in once <a href={links.chain}>the sync</a> has begun.
  </Heading>
{:else if route.view === 'sweep'}
  <Sweep />
{:else if route.view === 'contacts'}
  <AddressBook />
{:else if route.view === 'search'}
  <Search text={route.text} />
{:else if route.view === 'owner'}
  <Owner owner={route.owner} cursor={route.cursor} />
{:else if route.view === 'transaction'}
  <Transaction id={route.id} viewer={route.viewer} />
{:else if route.view === 'block'}
  <Block hash={route.hash} />
{:else if route.view === 'pool'}
  <Pool id={route.id} />
{:else if route.view === 'drep'}
  <DRep id={route.id} />
{:else if route.view === 'token'}
  <Token id={route.id} />
{:else if route.view === 'epoch'}
  <Epoch epoch={route.epoch} />
{:else}
  <Epochs />
{/if}
