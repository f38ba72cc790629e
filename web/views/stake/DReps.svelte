<script lang="ts">
  import { readDRepId, tidy } from '../../../workers/wallet';
  import Answer from '../../components/Answer.svelte';
  import Badge from '../../components/Badge.svelte';
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import Field from '../../components/Field.svelte';
  import Pager from '../../components/Pager.svelte';
  import { counted } from '../../lib/format';
  import { useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import DelegateRow from './DelegateRow.svelte';
  import { idsFor, linkIn, namedFirst, STANDING_VOTES } from './delegates';
  import { roundAda } from './round-ada';

  const PAGE_SIZE = 15;

  const { current, onchoose }: { current: string | undefined; onchoose: (id: string) => void } = $props();
  const session = useSession();
  const query = new Query((client) => client.dreps(), { seldom: true });
  let text = $state('');
  let offset = $state(0);

  /** A whole id may be in an older spelling than the list's. */
  const sought = $derived.by(() => {
    try {
      return readDRepId(text).credential?.hash ?? '';
    } catch {
      return tidy(text).toLowerCase();
    }
  });
  const { link, error } = $derived(linkIn(text));
  const standing = $derived(STANDING_VOTES.find(({ id }) => id === link?.drep));
  const hint = $derived(
    link?.pools ? 'This is a link to a pool.' : standing && `This link asks for “${standing.title}”, above.`,
  );
  const found = $derived.by(() => {
    const { names } = session.wallets;
    return namedFirst(query.answer ?? [], idsFor(text, names).dreps, ({ id, hash, anchor }) => {
      // A DRep may ask to be found only by those who look for it.
      if (sought === '') return id === current || !names.drep(id)?.unlisted;
      return [id, hash, anchor?.url.toLowerCase()].some((name) => name?.includes(sought));
    });
  });
</script>

<Card title="DReps">
  {#snippet aside()}<span class="note" role="status">
      {query.answer ? counted(found.length, 'DRep') : ''}
    </span>{/snippet}
  <p class="muted">A delegated representative votes with your stake on how Cardano is run. It cannot touch your ada.</p>
  <ul class="columns">
    {#each STANDING_VOTES as { id, title, text } (id)}
      <li class="standing" aria-label={title}>
        <div>
          <strong>{title}</strong>
          <p class="note">{text}</p>
        </div>
        {#if id === current}
          <Badge tone="good">Your choice</Badge>
        {:else}
          <button type="button" class="button small" onclick={() => onchoose(id)}>Delegate</button>
        {/if}
      </li>
    {/each}
  </ul>
  <Field
    label="Find a DRep"
    placeholder="Name, id or link"
    {hint}
    {error}
    oninput={() => (offset = 0)}
    bind:value={text}
  />
  <Answer {query}>
    {#if found.length === 0}
      <Empty icon="search" title="No DRep matches">
        A DRep has a name here only if a source has its description. Its id always finds it.
      </Empty>
    {:else}
      <ul class="rows">
        {#each found.slice(offset, offset + PAGE_SIZE) as { id, anchor, active, stake, script } (id)}
          <DelegateRow
            {id}
            of="drep"
            url={anchor?.url}
            flaws={active ? [] : ['Inactive']}
            current={id === current}
            {onchoose}
          >
            <div>
              <dt>Voting stake</dt>
              <dd>{roundAda(stake)} {session.ticker}</dd>
            </div>
            <div>
              <dt>Votes by</dt>
              <dd>{script ? 'Script' : 'Key'}</dd>
            </div>
          </DelegateRow>
        {/each}
      </ul>
    {/if}
    <Pager label="Pages of DReps" total={found.length} size={PAGE_SIZE} bind:offset />
  </Answer>
  <p class="note">Each name is checked against its hash in the ledger, but anyone can register any name.</p>
</Card>

<style>
  .columns {
    align-items: stretch;
  }

  .standing {
    display: flex;
    gap: 1rem;
    align-items: center;
    justify-content: space-between;
    padding: 0.8rem 1rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--paper);
  }
</style>
