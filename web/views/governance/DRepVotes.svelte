<!-- @component How one DRep has voted on the actions that the ledger holds. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Rows from '../../components/Rows.svelte';
  import { useWallets } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import VoteBadge from './VoteBadge.svelte';
  import { summaryOf, voteOf } from './wording';

  const { id }: { id: string } = $props();
  const wallets = useWallets();
  const actions = new Query((client) => client.governanceActions(), { seldom: true });
</script>

{#if actions.answer?.length}
  <Card title="Votes on current actions">
    <Rows items={actions.answer}>
      {#snippet row(action)}
        <div class="spread">
          <bdi class="lines">{wallets.names.anchor(action.anchor.hash)?.title || summaryOf(action.content)}</bdi>
          <VoteBadge vote={voteOf(id, action)} />
        </div>
      {/snippet}
    </Rows>
  </Card>
{/if}

<style>
  .spread {
    flex-wrap: nowrap;
  }
</style>
