<script lang="ts">
  import type { PoolRow } from '../../../workers/protocol';
  import { formatInteger } from '../../../workers/wallet';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import Field from '../../components/Field.svelte';
  import Pager from '../../components/Pager.svelte';
  import { counted, formatPercent } from '../../lib/format';
  import { useAccount, useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import DelegateRow from './DelegateRow.svelte';
  import { linkIn, ONE_POOL_ONLY } from './delegates';
  import { flawsOf, marginText, ORDERS, poolsMatching, type Order } from './pool-list';
  import { returnScale, UNRECORDED } from './returns';
  import { roundAda } from './round-ada';

  const PAGE_SIZE = 15;

  interface Props {
    query: Query<PoolRow[]>;
    current: string | undefined;
    onchoose: (id: string) => void;
  }

  const { query, current, onchoose }: Props = $props();
  const session = useSession();
  const account = useAccount();
  const returns = new Query((client) => client.poolReturns(), { seldom: true });
  const orderId = $props.id();
  let text = $state('');
  let order = $state<Order>('stake');
  let soundOnly = $state(false);
  let offset = $state(0);

  const scale = $derived(returnScale(account.current.parameters.epoch));
  const recorded = $derived(returns.answer?.epochs.length ?? 0);
  const rates = $derived(new Map(returns.answer?.pools.map((pool) => [pool.id, pool])));
  const rated = $derived((query.answer ?? []).map((pool) => ({ ...pool, returns: rates.get(pool.id) })));
  const sorted = $derived(rated.toSorted(ORDERS[order].compare));
  const matching = $derived(poolsMatching(sorted, text, session.wallets.names));
  const found = $derived(matching.filter((pool) => !soundOnly || flawsOf(pool).length === 0));
  const { link, error } = $derived(linkIn(text));
  const hint = $derived(link?.drep ? 'This is a link to a DRep.' : link?.pools?.[1] && ONE_POOL_ONLY);
</script>

<Card title="Stake pools">
  {#snippet aside()}<span class="note" role="status">
      {query.answer ? counted(found.length, 'pool') : ''}
    </span>{/snippet}
  <div class="filters" oninput={() => (offset = 0)}>
    <Field label="Find a pool" placeholder="Ticker, name, id or link" {hint} {error} bind:value={text} />
    <div class="order">
      <label for={orderId}>Order</label>
      <select id={orderId} bind:value={order}>
        {#each Object.entries(ORDERS) as [name, { title }] (name)}<option value={name}>{title}</option>{/each}
      </select>
    </div>
    <label class="check">
      <input type="checkbox" bind:checked={soundOnly} />Hide pools that are retiring, saturated or short of their pledge
    </label>
  </div>
  <Answer {query}>
    {#if found.length === 0}
      <Empty icon="search" title="No pool matches">
        A pool has a name here only if a source has its metadata. Its id, which its operator publishes, always finds it.
      </Empty>
    {:else}
      <ul class="rows">
        {#each found.slice(offset, offset + PAGE_SIZE) as pool (pool.id)}
          {const flaws = $derived(flawsOf(pool).map(({ title }) => title))}
          <DelegateRow id={pool.id} of="pool" url={pool.metadata?.url} {flaws} current={pool.id === current} {onchoose}>
            <div>
              <dt>Return</dt>
              <dd>
                {#if pool.returns}
                  <strong>{scale.text(pool.returns.rate)}</strong>
                  {#if pool.returns.epochs < recorded}<small class="note">
                      {counted(pool.returns.epochs, 'epoch')}
                    </small>{/if}
                {:else}
                  <span class="muted">None yet</span>
                {/if}
              </dd>
            </div>
            <div>
              <dt>Saturation</dt>
              <dd>
                {formatPercent(pool.saturation, 1)}
                <span class="gauge"><span style:width={formatPercent(Math.min(1, pool.saturation))}></span></span>
              </dd>
            </div>
            <div>
              <dt>Stake</dt>
              <dd>{roundAda(pool.stake)}</dd>
            </div>
            <div>
              <dt>Margin</dt>
              <dd>{marginText(pool.margin)}</dd>
            </div>
            <div>
              <dt>Cost</dt>
              <dd>{roundAda(pool.cost)}</dd>
            </div>
            <div>
              <dt>Pledge</dt>
              <dd>{roundAda(pool.pledge)}</dd>
            </div>
            <div>
              <dt>Blocks</dt>
              <dd>{formatInteger(pool.blocks.lastEpoch)}</dd>
            </div>
          </DelegateRow>
        {/each}
      </ul>
    {/if}
    <Pager label="Pages of pools" total={found.length} size={PAGE_SIZE} bind:offset />
  </Answer>
  <p class="note">
    From the ledger on this device, in {session.ticker}. Blocks are the last epoch’s. Each epoch, a pool takes its cost
    and then its margin from the rewards of all its delegators.
    {#if recorded > 0}
      The return is what its members were then paid {scale.unit}, as a mean of the last {counted(recorded, 'epoch')}.
    {:else if returns.answer}
      {UNRECORDED}
    {/if}
    Each name is checked against its hash in the ledger, but anyone can register any name or ticker.
  </p>
</Card>

<style>
  .filters {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 13rem);
    gap: 0.7rem;
  }

  .order {
    display: grid;
    gap: 0.3rem;
    align-content: start;
  }

  .order label {
    font-weight: 600;
  }

  .check {
    grid-column: 1 / -1;
  }

  small {
    display: block;
  }

  .gauge,
  .gauge > span {
    display: block;
    height: 0.25rem;
    border-radius: 1rem;
    background: var(--gauge);
  }

  .gauge {
    max-width: 4.5rem;
    background: var(--line);
  }

  @media (max-width: 30rem) {
    .filters {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
