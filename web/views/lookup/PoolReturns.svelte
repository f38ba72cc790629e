<!-- @component What a pool has paid its members, epoch by epoch. `hash` is its id in hex. -->
<script lang="ts">
  import { formatInteger } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Pager from '../../components/Pager.svelte';
  import { counted, formatPercent } from '../../lib/format';
  import { useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import { returnScale, UNRECORDED } from '../stake/returns';
  import { roundAda } from '../stake/round-ada';

  const PAGE_SIZE = 10;

  const { hash }: { hash: string } = $props();
  const session = useSession();
  const query = new Query(
    async (client) => ({ rows: await client.poolHistory(hash), scale: returnScale((await client.parameters()).epoch) }),
    { seldom: true },
  );
  const rates = $derived(query.answer?.rows.flatMap(({ rate }) => rate ?? []) ?? []);
  const [mean, best] = $derived([rates.reduce((sum, rate) => sum + rate, 0) / rates.length, Math.max(...rates) || 1]);
  let offset = $state(0);
</script>

<Card title="Past returns">
  {#snippet aside()}
    {#if query.answer && rates.length > 0}
      <span>
        <strong>{query.answer.scale.text(mean)} {query.answer.scale.unit}</strong>
        <span class="muted">over {counted(rates.length, 'epoch')}</span>
      </span>
    {/if}
  {/snippet}
  <Answer {query}>
    {#snippet children({ rows, scale })}
      {#if rows.length === 0}
        <p class="muted">
          None is recorded for this pool. A pool’s first is known two epochs after it first has stake. {UNRECORDED}
        </p>
      {:else}
        <table>
          <thead>
            <tr>
              <th scope="col">Epoch</th>
              <th scope="col">Return {scale.unit}</th>
              <th scope="col" class="number">Members’ stake</th>
              <th scope="col" class="number paid">Paid to them</th>
            </tr>
          </thead>
          <tbody>
            {#each rows.slice(offset, offset + PAGE_SIZE) as { epoch, rate, memberStake, memberRewards } (epoch)}
              <tr>
                <th scope="row">{formatInteger(epoch)}</th>
                <td>
                  <span class="rate">
                    {rate === null ? 'No members' : scale.text(rate)}
                    <span class="bar" style:width={formatPercent((rate ?? 0) / best)}></span>
                  </span>
                </td>
                <td class="number">{roundAda(memberStake)} {session.ticker}</td>
                <td class="number paid"><Ada lovelace={memberRewards} /></td>
              </tr>
            {/each}
          </tbody>
        </table>
        <Pager label="Pages of epochs" total={rows.length} size={PAGE_SIZE} bind:offset />
      {/if}
    {/snippet}
  </Answer>
  <p class="note">
    What its members were paid, after its cost and margin, over what they had at stake. Its owners are left out. A small
    pool’s return varies much with its luck.
  </p>
</Card>

<style>
  .rate {
    display: grid;
    grid-template-columns: 5.5rem minmax(0, 1fr);
    align-items: center;
    min-width: min(16rem, 32vw);
    white-space: nowrap;
  }

  .bar {
    height: 0.5rem;
    border-radius: 1rem;
    background: var(--gauge);
  }

  @media (max-width: 40rem) {
    .paid {
      display: none;
    }

    .number {
      padding-right: 0;
    }
  }
</style>
