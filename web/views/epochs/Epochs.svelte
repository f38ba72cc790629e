<script lang="ts">
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Heading from '../../components/Heading.svelte';
  import { adaParts, formatInteger } from '../../../workers/wallet';
  import { links } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';

  const session = useSession();
  const query = new Query((client) => client.epochs({ pools: false }));
</script>

<Heading title="Epochs">
  {session.provisional
    ? 'The counts begin at the snapshot. What came before arrives with the proof.'
    : 'Worked out here from the blocks.'} Amounts are in whole
  {session.ticker}; open an epoch for the exact ones.
</Heading>

<Answer {query}>
  {#snippet children(epochs)}
    <Card>
      {#if epochs.length === 0}
        <p class="muted">The first epoch will appear with the first block.</p>
      {:else}
        <div class="scroller">
          <table aria-label="Epochs, newest first">
            <thead>
              <tr>
                <th scope="col">Epoch</th>
                <th scope="col">Era</th>
                <th scope="col" class="number">Blocks</th>
                <th scope="col" class="number">Transactions</th>
                {#each ['Fees', 'Pools', 'Active stake', 'Reserves', 'Treasury'] as name (name)}
                  <th scope="col" class="number wide-only">{name}</th>
                {/each}
              </tr>
            </thead>
            <tbody>
              {#each epochs.toReversed() as row (row.epoch)}
                <tr>
                  <th scope="row"><a href={links.epoch(row.epoch)}>Epoch {row.epoch}</a></th>
                  <td class="muted">{row.era}</td>
                  <td class="number">{formatInteger(row.blocks)}</td>
                  <td class="number">{formatInteger(row.transactions)}</td>
                  <td class="number wide-only">{adaParts(row.fees).whole}</td>
                  <td class="number wide-only">{formatInteger(row.poolCount)}</td>
                  <td class="number wide-only">{adaParts(row.activeStake).whole}</td>
                  <td class="number wide-only">{adaParts(row.reserves).whole}</td>
                  <td class="number wide-only">{adaParts(row.treasury).whole}</td>
                </tr>
              {/each}
            </tbody>
          </table>
        </div>
      {/if}
    </Card>
  {/snippet}
</Answer>

<style>
  .scroller {
    margin: -0.25rem;
    padding: 0.25rem;
    overflow-x: auto;
  }
</style>
