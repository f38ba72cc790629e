<!-- @component An account in brief: what it holds, where to pay it, and what happened last. -->
<script lang="ts">
  import { canSign } from '../../../workers/wallet';
  import Card from '../../components/Card.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { links } from '../../lib/route';
  import { useAccount } from '../../state/context';
  import Totals from '../../views/account/Totals.svelte';
  import NoHistory from '../../views/history/NoHistory.svelte';
  import RowList from '../../views/history/RowList.svelte';
  import NotAWallet from '../../views/wallets/NotAWallet.svelte';

  const RECENT_ROWS = 3;

  const account = useAccount();
  const { rows } = $derived(account.current.rows({ limit: RECENT_ROWS }));
</script>

<NotAWallet />
<Totals />
{#if account.current.kind === 'account'}
  <p class="spread">
    <span class="muted">{canSign(account.current.wallet) ? 'Receive at' : 'Watched address'}</span>
    <Identifier text={account.current.freshAddress().address} what="address" />
  </p>
{/if}
<Card title="Recent activity">
  {#snippet aside()}<a href={links.wallet(account.current, 'history')}>All activity</a>{/snippet}
  <RowList {rows} withRolledBack />
  {#if rows.length === 0}<NoHistory />{/if}
</Card>
