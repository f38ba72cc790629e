<script lang="ts">
  import { earnedEpoch } from '../../../workers/wallet';
  import Card from '../../components/Card.svelte';
  import Delegation from '../../components/Delegation.svelte';
  import TokenRow from '../../components/TokenRow.svelte';
  import { counted } from '../../lib/format';
  import { links } from '../../lib/route';
  import { holdingsOf } from '../../lib/tokens';
  import { useAccount, useWallets } from '../../state/context';
  import NoHistory from '../history/NoHistory.svelte';
  import RowList from '../history/RowList.svelte';
  import Rewards from '../owner/Rewards.svelte';
  import Pending from '../send/Pending.svelte';
  import BalanceChart from './BalanceChart.svelte';
  import Totals from './Totals.svelte';

  const RECENT_ROWS = 5;
  const FIRST_TOKENS = 4;

  const [account, wallets] = [useAccount(), useWallets()];
  const { rows } = $derived(account.current.rows({ limit: RECENT_ROWS }));
  const assets = $derived(holdingsOf(account.current.summary().assets, wallets));
  const stake = $derived(account.current.stake);
  const rewards = $derived(
    stake?.credits.flatMap((credit) => {
      const earned = earnedEpoch({ credit });
      return earned === undefined ? [] : [{ earnedEpoch: earned, lovelace: credit.lovelace }];
    }),
  );
</script>

<Totals />
<Pending />
<div class={['stack', { split: stake || assets.length > 0 }]}>
  <div class="stack">
    <BalanceChart />
    <Card title="Recent activity">
      {#snippet aside()}<a href={links.wallet(account.current, 'history')}>All activity</a>{/snippet}
      <RowList {rows} withRolledBack />
      {#if rows.length === 0}<NoHistory />{/if}
    </Card>
  </div>
  <div class="stack">
    {#if assets.length > 0}
      <Card title={counted(assets.length, 'token')}>
        {#snippet aside()}<a href={links.wallet(account.current, 'tokens')}>See all</a>{/snippet}
        <ul class="rows">
          {#each assets.slice(0, FIRST_TOKENS) as token (token.asset)}
            <li><TokenRow {token} brief /></li>
          {/each}
        </ul>
      </Card>
    {/if}
    {#if stake}
      <Card title="Delegation">
        {#snippet aside()}
          {#if account.current.kind === 'account'}<a href={links.wallet(account.current, 'stake')}>Details</a>{/if}
        {/snippet}
        {#if !stake.pool}<p class="muted">This account is not delegated to a stake pool.</p>{/if}
        {#if stake.pool || stake.drep}<dl><Delegation pool={stake.pool} drep={stake.drep} linked /></dl>{/if}
      </Card>
    {/if}
    <Rewards {rewards} />
  </div>
</div>

<style>
  @media (min-width: 60rem) {
    .split {
      grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    }
  }
</style>
