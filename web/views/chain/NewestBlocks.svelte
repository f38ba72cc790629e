<script lang="ts">
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Time from '../../components/Time.svelte';
  import { provisionalStart } from '../../../workers/client';
  import { formatInteger } from '../../../workers/wallet';
  import { counted } from '../../lib/format';
  import { links } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';

  const COUNT = 5;

  const session = useSession();
  const query = new Query(async (client) => {
    const tip = session.status?.tip?.height ?? 0;
    // A provisional store has only those after its snapshot, and a wallet store may have no more than k.
    const known = tip - (provisionalStart(session.status)?.height ?? -1);
    const length = Math.min(COUNT, known, session.status?.securityParam ?? COUNT);
    const heights = Array.from({ length }, (_, depth) => tip - depth);
    const blocks = await Promise.all(heights.map((height) => client.block({ height })));
    return blocks.filter((block) => block !== null);
  });
</script>

<Card title="Newest blocks">
  <Answer {query}>
    {#snippet children(blocks)}
      <ol class="rows">
        {#each blocks as block, index (index)}
          <li>
            <a href={links.block(block.hash)}>Block {formatInteger(block.height)}</a>
            <span class="muted wide-only"><Time time={block.time} /></span>
            <span class="number">{counted(block.transactions.length, 'transaction')}</span>
          </li>
        {/each}
      </ol>
    {/snippet}
  </Answer>
</Card>

<style>
  li {
    display: grid;
    grid-auto-flow: column;
    grid-template-columns: 9rem;
    justify-content: stretch;
  }
</style>
