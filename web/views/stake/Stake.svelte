<script lang="ts">
  import type { Intent } from '../../../workers/wallet';
  import Segments from '../../components/Segments.svelte';
  import { useAccount } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import { Checkout } from '../send/checkout.svelte';
  import Pending from '../send/Pending.svelte';
  import DReps from './DReps.svelte';
  import Pools from './Pools.svelte';
  import StakeReview from './StakeReview.svelte';
  import StakeState from './StakeState.svelte';

  const account = useAccount();
  const checkout = new Checkout();
  const pools = new Query((client) => client.pools(), { seldom: true });
  let list = $state<'pools' | 'dreps'>('pools');
  let chooser = $state<HTMLElement>();

  const stake = $derived(account.current.spending.stake());
  const hasVotes = $derived(account.current.parameters.features.governance);
  const poolOf = (id: string | undefined) => pools.answer?.find((pool) => pool.id === id);
  const review = (title: string, intent: Intent) => void checkout.review(title, intent);

  function showDReps() {
    list = 'dreps';
    chooser?.querySelector<HTMLElement>('[value=dreps]')?.focus();
    chooser?.scrollIntoView();
  }
</script>

<Pending />
{#if stake}
  <StakeState {stake} pool={poolOf(stake.pool)} onreview={review} onchoosedrep={showDReps} />
  {#if hasVotes}
    <div bind:this={chooser}>
      <Segments label="Delegate to" options={{ pools: 'Stake pools', dreps: 'DReps' }} bind:value={list} />
    </div>
  {/if}
  {#if list === 'pools'}
    <Pools query={pools} current={stake.pool} onchoose={(pool) => review('Delegate your stake', { pool })} />
  {:else}
    <DReps current={stake.drep} onchoose={(drep) => review('Delegate your vote', { drep })} />
  {/if}
{/if}

<StakeReview {checkout} pool={poolOf(checkout.proposal?.intent.pool)} />
