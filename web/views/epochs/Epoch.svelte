<script lang="ts">
  import Ada from '../../components/Ada.svelte';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import Heading from '../../components/Heading.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Rows from '../../components/Rows.svelte';
  import { descending, share } from '../../lib/amounts';
  import { formatInteger } from '../../../workers/wallet';
  import { counted, formatPercent } from '../../lib/format';
  import { useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';

  const { epoch }: { epoch: number } = $props();
  const session = useSession();
  const query = new Query(async (client) => (await client.epochs({ only: epoch }))[0] ?? null);
</script>

<Heading title="Epoch {epoch}">
  The pots are as at its start.
  {#if epoch === session.status?.epoch}It holds the tip, so its counts may grow.{/if}
</Heading>

<Answer {query} sought="such epoch">
  {#snippet children(figures)}
    {const pools = $derived(Object.entries(figures.pools).sort(([, left], [, right]) => descending(left, right)))}
    <div class="columns">
      <Card title="Details">
        <dl>
          <Fact name="Era">{figures.era}, protocol {figures.protocolMajor}</Fact>
          <Fact name="Blocks">{formatInteger(figures.blocks)}</Fact>
          <Fact name="Transactions">{formatInteger(figures.transactions)}</Fact>
          <Fact name="Fees"><Ada lovelace={figures.fees} /></Fact>
          <Fact name="Active stake"><Ada lovelace={figures.activeStake} /></Fact>
          <Fact name="Reserves"><Ada lovelace={figures.reserves} /></Fact>
          <Fact name="Treasury"><Ada lovelace={figures.treasury} /></Fact>
          {#if figures.nonce}<Fact name="Nonce"><Identifier text={figures.nonce} what="nonce" /></Fact>{/if}
        </dl>
        {#if figures.partial}<p class="note">Blocks, transactions and fees are counted from the snapshot on.</p>{/if}
      </Card>
      <Card title="{counted(pools.length, 'pool')} with stake">
        {#if pools.length === 0}
          <p class="muted">No stake elected leaders in this epoch.</p>
        {:else}
          <Rows items={pools}>
            {#snippet row([pool, stake])}
              <div class="spread">
                <Identifier text={pool} what="pool’s id" />
                <span>
                  <Ada lovelace={stake} />
                  <span class="share note number">{formatPercent(share(stake, figures.activeStake), 1)}</span>
                </span>
              </div>
            {/snippet}
          </Rows>
        {/if}
      </Card>
    </div>
  {/snippet}
</Answer>

<style>
  .share {
    display: inline-block;
    width: 3rem;
  }
</style>
