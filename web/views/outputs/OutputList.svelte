<!-- @component The unspent outputs. Ticked ones can be frozen, or taken to the send form as the only ones to spend. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { placeOf } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import FormError from '../../components/FormError.svelte';
  import Pager from '../../components/Pager.svelte';
  import Segments from '../../components/Segments.svelte';
  import Time from '../../components/Time.svelte';
  import { sum } from '../../lib/amounts';
  import { counted } from '../../lib/format';
  import { ordered, ORDERS } from '../../lib/output-order';
  import { links } from '../../lib/route';
  import { viewerOf } from '../../lib/viewer';
  import { Action } from '../../state/action.svelte';
  import { useAccount } from '../../state/context';
  import { formOf } from '../send/form.svelte';
  import Output from '../transaction/Output.svelte';

  const PAGE_SIZE = 25;

  const { canSpend }: { canSpend: boolean } = $props();
  const account = useAccount();
  const action = new Action();
  const ticks = new SvelteSet<string>();
  let order = $state<keyof typeof ORDERS>('newest');
  let offset = $state(0);

  const outputs = $derived(ordered(account.current.outputs().values(), order));
  const frozen = $derived(account.current.spending.frozen());
  const collateral = $derived(canSpend ? account.current.spending.collateral() : null);
  /** A ticked output may have been spent since. */
  const ticked = $derived([...ticks].flatMap((place) => account.current.outputs().get(place) ?? []));
  const places = $derived(ticked.map(placeOf));

  function sortBy(next: typeof order) {
    order = next;
    offset = 0;
  }

  function freeze(isFrozen: boolean) {
    void action.run(async () => {
      await account.current.spending.setFrozen(places, isFrozen);
      ticks.clear();
    });
  }

  function sendFromThese() {
    formOf(account.current).inputs = places;
    location.hash = links.wallet(account.current, 'send');
  }
</script>

<Card title="Unspent outputs">
  {#snippet aside()}
    {#if outputs.length > 1}<Segments label="Order" options={ORDERS} bind:value={() => order, sortBy} />{/if}
  {/snippet}
  {#if outputs.length === 0}
    <Empty icon="list" title="No unspent outputs">Each payment to this account is an output until it is spent.</Empty>
  {:else}
    <p class="muted">
      Apart from rewards, this account’s ada and its tokens are in {counted(outputs.length, 'output')}.
      {#if canSpend}Tick some to pay from those alone, or to freeze them so that nothing spends them.{/if}
    </p>
    <ul class="rows">
      {#each outputs.slice(offset, offset + PAGE_SIZE) as output (placeOf(output))}
        {const { tx, index, cbor } = $derived(output)}
        {const place = $derived(placeOf(output))}
        {const made = $derived(account.current.transaction(tx))}
        <li>
          {#if canSpend}
            <label class="check">
              <input
                type="checkbox"
                bind:checked={() => ticks.has(place), (on) => (on ? ticks.add(place) : ticks.delete(place))}
              />
              <span class="spoken">Output {index} of {tx.slice(0, 8)}</span>
            </label>
          {/if}
          <div class="output">
            <Output {output}>
              Output {index} of
              {#if made}
                <a href={links.transaction(tx, viewerOf(account.current.info))} title={tx}>
                  <code>{tx.slice(0, 8)}</code>
                </a>
                · <Time time={made.time} />
              {:else}
                <code title={tx}>{tx.slice(0, 8)}</code>
              {/if}
              {#if cbor}· has a datum or a script{/if}
              {#if frozen.has(place)}<Badge tone="warn">Frozen</Badge>{/if}
              {#if output === collateral}<Badge>Collateral</Badge>{/if}
            </Output>
          </div>
        </li>
      {/each}
    </ul>
    <Pager label="Pages of outputs" total={outputs.length} size={PAGE_SIZE} bind:offset />
    {#if ticked.length > 0}
      <div class="spread ticked" role="group" aria-label="The ticked outputs">
        <span>{counted(ticked.length, 'output')}, <Ada lovelace={sum(ticked.map((it) => it.lovelace))} /></span>
        <span class="cluster">
          {#if places.some((place) => frozen.has(place))}
            <button type="button" class="button small" onclick={() => freeze(false)}>Unfreeze</button>
          {:else}
            <button type="button" class="button small" onclick={() => freeze(true)}>Freeze</button>
            <button type="button" class="button small primary" onclick={sendFromThese}>Pay from these</button>
          {/if}
        </span>
      </div>
    {/if}
    <FormError message={action.problem?.message} />
  {/if}
</Card>

<style>
  li {
    display: flex;
    gap: 0.75rem;
    align-items: start;
  }

  .check {
    padding-top: 0.05rem;
  }

  .output {
    flex: 1;
    min-width: 0;
  }

  .ticked {
    position: sticky;
    bottom: 0.5rem;
    row-gap: 0.5rem;
    padding: 0.6rem 0.9rem;
    border: 1px solid var(--outline);
    border-radius: var(--radius);
    background: var(--sunken);
    box-shadow: 0 0.4rem 1.2rem #0004;
  }
</style>
