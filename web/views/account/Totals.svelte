<script lang="ts">
  import { canSign } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import Figure from '../../components/Figure.svelte';
  import Icon from '../../components/Icon.svelte';
  import { sum } from '../../lib/amounts';
  import { links } from '../../lib/route';
  import { useAccount } from '../../state/context';
  import Deposits from './Deposits.svelte';

  const account = useAccount();
  const { total, rewardBalance } = $derived(account.current.summary());
  const { lovelace, withTokens } = $derived(account.current.spending.spendable());
  const pending = $derived(
    account.current.spending.sent().filter(({ state, blocked }) => state === 'pending' && !blocked),
  );
</script>

<Card>
  <div class="columns">
    <div class="stack">
      <dl><Figure name="Total" main><Ada lovelace={total} /></Figure></dl>
      <div class="cluster">
        {#if canSign(account.current.wallet)}
          <a class="button primary" href={links.wallet(account.current, 'send')}><Icon name="out" />Send ada</a>
        {/if}
        {#if account.current.kind === 'account'}
          <a class="button" href={links.wallet(account.current, 'receive')}><Icon name="in" />Receive ada</a>
        {/if}
      </div>
    </div>
    <dl class="facts">
      <Fact name={account.current.kind === 'account' ? 'Spendable' : 'In outputs'}><Ada {lovelace} /></Fact>
      {#if withTokens !== '0'}<Fact name="Held with your tokens"><Ada lovelace={withTokens} /></Fact>{/if}
      <Fact name="Rewards to withdraw"><Ada lovelace={rewardBalance} /></Fact>
      {#if account.current.stake}<Deposits name="Deposit, not in the total" stake={account.current.stake} />{/if}
      {#if pending.length > 0}
        <Fact name="Pending, not in the total"><Ada lovelace={sum(pending.map(({ net }) => net))} signed /></Fact>
      {/if}
    </dl>
  </div>
</Card>

<style>
  .columns {
    align-items: center;
  }

  .facts > :global(:first-child) {
    padding-top: 0;
    border-top: 0;
  }
</style>
