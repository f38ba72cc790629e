<!-- @component A stake pool, as the ledger has it at the tip. -->
<script lang="ts">
  import { formatInteger, readPoolId } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import DelegateName from '../../components/DelegateName.svelte';
  import Fact from '../../components/Fact.svelte';
  import Heading from '../../components/Heading.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { formatPercent } from '../../lib/format';
  import { namesakeFlaws } from '../../lib/namesakes';
  import { useWallets } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import Flaws from '../stake/Flaws.svelte';
  import { flawsOf, marginText } from '../stake/pool-list';
  import Delegators from './Delegators.svelte';
  import PoolReturns from './PoolReturns.svelte';
  import Provenance from './Provenance.svelte';

  const { id }: { id: string } = $props();
  const wallets = useWallets();
  const query = new Query(
    async (client) => {
      const sought = readPoolId(id);
      const pool = (await client.pools()).find((row) => row.id === sought.id);
      return pool ? { ...pool, hash: sought.hash } : null;
    },
    { seldom: true },
  );
</script>

<Heading title="Stake pool"><Identifier text={id} what="pool’s id" whole /></Heading>

<Answer {query} sought="pool with this id that is still registered">
  {#snippet children(pool)}
    {const named = $derived(wallets.names.pool(pool.id))}
    <Flaws flaws={[...namesakeFlaws(named), ...flawsOf(pool)]} />
    <Card title="About">
      {#if named}
        <p class="title"><DelegateName of="pool" id={pool.id} /></p>
        {#if named.description}<p><bdi>{named.description}</bdi></p>{/if}
        {#if named.homepage}<p class="muted"><bdi>{named.homepage}</bdi></p>{/if}
      {/if}
      <Provenance stated={pool.metadata !== null} found={named !== undefined} />
    </Card>
    <Delegators id={pool.id} {pool} />
    <PoolReturns hash={pool.hash} />
    <div class="columns">
      <Card title="Terms">
        <dl>
          <Fact name="Margin">{marginText(pool.margin)}</Fact>
          <Fact name="Cost"><Ada lovelace={pool.cost} /></Fact>
          <Fact name="Pledge"><Ada lovelace={pool.pledge} /></Fact>
          <Fact name="Id in hex"><Identifier text={pool.hash} what="pool’s id in hex" /></Fact>
          {#if pool.metadata}<Fact name="Metadata’s URL"><bdi>{pool.metadata.url}</bdi></Fact>{/if}
        </dl>
      </Card>
      <Card title="At the last epoch boundary">
        <dl>
          <Fact name="Stake"><Ada lovelace={pool.stake} /></Fact>
          <Fact name="Owners’ stake"><Ada lovelace={pool.ownerStake} /></Fact>
          <Fact name="Saturation">{formatPercent(pool.saturation, 1)}</Fact>
          <Fact name="Delegators">{formatInteger(pool.delegators)}</Fact>
          <Fact name="Blocks in the last epoch">{formatInteger(pool.blocks.lastEpoch)}</Fact>
        </dl>
      </Card>
    </div>
  {/snippet}
</Answer>

<style>
  .title {
    font-size: 1.25rem;
  }
</style>
