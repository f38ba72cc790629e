<!-- @component The stake key as the pending transactions will leave it, and what can be done with it. -->
<script lang="ts">
  import type { PoolRow, StakeState } from '../../../workers/protocol';
  import { needsDRep, type Intent } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import Card from '../../components/Card.svelte';
  import Delegation from '../../components/Delegation.svelte';
  import Fact from '../../components/Fact.svelte';
  import Figure from '../../components/Figure.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Notice from '../../components/Notice.svelte';
  import { sum } from '../../lib/amounts';
  import { useAccount } from '../../state/context';
  import Deposits from '../account/Deposits.svelte';
  import { flawsOf } from './pool-list';

  interface Props {
    stake: StakeState;
    pool: PoolRow | undefined;
    onreview: (title: string, intent: Intent) => void;
    onchoosedrep: () => void;
  }

  const { stake, pool, onreview, onchoosedrep }: Props = $props();
  const account = useAccount();
  const changing = $derived(stake !== account.current.stake);
  const lacksDRep = $derived(stake.registered && needsDRep(stake, account.current.parameters));
  const earned = $derived(sum(stake.credits.filter(({ kind }) => kind === 'reward').map(({ lovelace }) => lovelace)));
</script>

<Card title="Your stake">
  {#snippet aside()}
    {#if changing}
      <Badge tone="warn">Change pending</Badge>
    {:else}
      <Badge tone={stake.pool ? 'good' : undefined}>{stake.pool ? 'Delegated' : 'Not delegated'}</Badge>
    {/if}
  {/snippet}
  <div class="columns">
    <div class="stack">
      <dl><Figure name="Rewards to withdraw" main><Ada lovelace={stake.rewardBalance} /></Figure></dl>
      {#if !stake.pool}
        <p class="muted">Choose a pool below to earn rewards. What you stake stays yours to spend.</p>
      {/if}
      {#if stake.registered}
        <div class="cluster">
          <button
            type="button"
            class="button primary"
            disabled={stake.rewardBalance === '0' || lacksDRep}
            onclick={() => onreview('Withdraw your rewards', { withdraw: true })}
          >
            Withdraw
          </button>
          <button
            type="button"
            class="button"
            onclick={() => onreview('Deregister your stake key', { deregister: true })}
          >
            Deregister
          </button>
        </div>
      {/if}
    </div>
    <dl>
      <Fact name="Stake address"><Identifier text={stake.address} what="stake address" /></Fact>
      <Delegation pool={stake.pool} drep={stake.drep} linked />
      <Deposits name="Deposit" {stake} />
      <Fact name={account.current.provisional ? 'Earned since the snapshot' : 'Earned so far'}>
        <Ada lovelace={earned} />
      </Fact>
    </dl>
  </div>
  {#each pool ? flawsOf(pool) : [] as { title, text } (title)}
    <Notice tone="warn" title="Your pool: {title.toLowerCase()}"><p>{text}</p></Notice>
  {/each}
  {#if lacksDRep}
    <Notice tone="calm" title="Delegate your vote to withdraw rewards">
      <p>You earn them all the same, but the network pays them out only once you have chosen a DRep, or to abstain.</p>
      {#snippet actions()}<button type="button" class="button small" onclick={onchoosedrep}>Choose</button>{/snippet}
    </Notice>
  {/if}
</Card>
