<!-- @component What was paid into a reward account, newest first. -->
<script lang="ts">
  import type { Balance } from '../../../workers/protocol';
  import { CREDITS } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import Rows from '../../components/Rows.svelte';
  import { descending, share, sum } from '../../lib/amounts';
  import { links } from '../../lib/route';
  import { useSession } from '../../state/context';

  const { rewards = [], otherCredits = [] }: Pick<Balance, 'rewards' | 'otherCredits'> = $props();
  const session = useSession();
  const amounts = $derived(rewards.map((reward) => reward.lovelace));
  const largest = $derived(amounts.toSorted(descending)[0] ?? 0n);
</script>

{#if rewards.length > 0}
  <Card title="Rewards">
    {#snippet aside()}<span>
        <Ada lovelace={sum(amounts)} />
        <span class="note">{session.provisional ? 'since the snapshot' : 'in all'}</span>
      </span>{/snippet}
    <Rows items={rewards.toReversed()} first={6}>
      {#snippet row({ earnedEpoch, lovelace })}
        <div class="spread">
          <span>Earned in <a href={links.epoch(earnedEpoch)}>epoch {earnedEpoch}</a></span>
          <Ada {lovelace} signed />
        </div>
        <div class="bar" style:width="{share(lovelace, largest) * 100}%"></div>
      {/snippet}
    </Rows>
  </Card>
{/if}
{#if otherCredits.length > 0}
  <Card title="Other credits">
    <Rows items={otherCredits.toReversed()} first={6}>
      {#snippet row({ epoch, kind, lovelace })}
        <div class="spread">
          <span>{CREDITS[kind]} in <a href={links.epoch(epoch)}>epoch {epoch}</a></span>
          <Ada {lovelace} signed />
        </div>
      {/snippet}
    </Rows>
  </Card>
{/if}

<style>
  .bar {
    min-width: 3px;
    height: 0.4rem;
    margin-top: 0.35rem;
    background: var(--gauge);
    mask: var(--barring);
  }
</style>
