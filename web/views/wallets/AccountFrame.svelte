<!-- @component What the tabs of one account share: its name, the tabs, and what its figures may lack. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { canSign, isAccountKey, type AccountInfo, type WalletInfo } from '../../../workers/wallet';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import Loading from '../../components/Loading.svelte';
  import Tabs from '../../components/Tabs.svelte';
  import { links, type WalletTab } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { openAccount } from '../../state/open-account';
  import { noteUse } from '../../state/preferences';
  import TestAda from '../demo/TestAda.svelte';
  import { useLacks } from '../gateway/lacks';
  import MissingGateway from '../gateway/MissingGateway.svelte';
  import NoSending from '../gateway/NoSending.svelte';
  import AccountHeading from './AccountHeading.svelte';
  import AccountScope from './AccountScope.svelte';
  import DoubtfulHistory from './DoubtfulHistory.svelte';
  import Incomplete from './Incomplete.svelte';
  import Manage from './manage/Manage.svelte';
  import MissingHistory from './MissingHistory.svelte';
  import NotAWallet from './NotAWallet.svelte';
  import MaybeDaedalus from './sweep/MaybeDaedalus.svelte';
  import { TABS } from './tabs';
  import WiderGap from './WiderGap.svelte';

  const { wallet, info, tab }: { wallet: WalletInfo; info: AccountInfo; tab: WalletTab } = $props();
  const session = useSession();
  // svelte-ignore state_referenced_locally
  const query = openAccount(wallet.id, info.index);
  const account = $derived(session.status && !query.problem ? query.answer : null);
  const summary = $derived(account?.current.summary());

  const offered = $derived(
    (Object.keys(TABS) as WalletTab[]).filter((name) => isAccountKey(info.owner) || !TABS[name].needsAccountKey),
  );
  const open = $derived(offered.includes(tab) ? tab : 'overview');
  const lacks = $derived.by(useLacks());
  /** Where a missing gateway is named, it also explains an old tip. */
  const namesGateway = $derived(open === 'overview' || open === 'send' || open === 'stake');
  const View = $derived(TABS[open].view);
  const tabs = $derived(
    offered.map((name) => ({ ...TABS[name], href: links.wallet({ wallet, info }, name), current: name === open })),
  );

  onMount(() => noteUse({ wallet, info }, session.profile.store));
</script>

<AccountHeading {wallet} {info} tab={open} total={open === 'overview' ? undefined : summary?.total} />
<Tabs label="Wallet" {tabs} />

{#if open === 'settings'}
  <Manage {wallet} {info} />
{:else if session.phase === 'opening'}
  <Loading text="Opening the chain data…" />
{:else if !session.status}
  <Incomplete />
  <Card>
    <Empty icon="clock" title="No chain to look in yet">
      This wallet is kept apart from the chain data. Its balance, history and addresses appear once
      {session.phase === 'unopened' ? 'the chain data is open' : 'the sync has begun'}.
    </Empty>
  </Card>
{:else if account && summary}
  {#if !(namesGateway && lacks?.tip && session.phase === 'done')}<Incomplete />{/if}
  {#if namesGateway}<MissingGateway />{/if}
  {#if !lacks && canSign(wallet) && open === 'send'}<NoSending />{/if}
  {#key account}
    <AccountScope {account}>
      <NotAWallet />
      {#if open === 'overview' || open === 'history'}
        {#if summary.missingBefore !== null}<MissingHistory
            before={summary.missingBefore}
            mayLackAddresses={summary.mayLackAddresses}
          />{/if}
        {#if summary.mayLackTransactions}<DoubtfulHistory />{/if}
        <WiderGap />
        {#if wallet.mayBeDaedalus && info.index === 0 && summary.total === '0' && summary.transactions === 0}<MaybeDaedalus
          />{/if}
      {/if}
      {#if open === 'receive' || (open === 'overview' && summary.total === '0')}<TestAda />{/if}
      <View />
    </AccountScope>
  {/key}
{:else if query.problem}
  <Answer {query}><Loading /></Answer>
{:else}
  <Loading text="Finding the wallet in the chain…" />
{/if}
