<!-- @component A transaction's votes and proposals, where it has any. -->
<script lang="ts">
  import type { Transaction } from '../../../workers/protocol';
  import { ACTION_TYPES } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import DelegateName from '../../components/DelegateName.svelte';
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Rows from '../../components/Rows.svelte';
  import ActionFacts from '../governance/ActionFacts.svelte';
  import AnchorFacts from '../governance/AnchorFacts.svelte';
  import ProposalFacts from '../governance/ProposalFacts.svelte';
  import VoteBadge from '../governance/VoteBadge.svelte';

  const { votes, proposals }: Pick<Transaction, 'votes' | 'proposals'> = $props();
</script>

{#if votes}
  <Card title="Votes">
    <Rows items={votes}>
      {#snippet row({ voter, vote, action, anchor })}
        <div class="spread">
          <span>
            <DelegateName of={voter.startsWith('pool') ? 'pool' : 'drep'} id={voter} />
            <Identifier text={voter} what="voter’s id" />
          </span>
          <VoteBadge {vote} />
        </div>
        <dl><ActionFacts id={action} /><AnchorFacts name="Reasons" {anchor} /></dl>
      {/snippet}
    </Rows>
  </Card>
{/if}
{#if proposals}
  <Card title="Proposals">
    <Rows items={proposals}>
      {#snippet row(proposal)}
        <div class="spread">
          <strong>{ACTION_TYPES[proposal.content.type]}</strong>
          <Identifier text={proposal.id} what="governance action’s id" />
        </div>
        <dl>
          <ProposalFacts {proposal} />
          <Fact name="Deposit"><Ada lovelace={proposal.deposit} /></Fact>
          <Fact name="Deposit returns to"><Identifier text={proposal.returnAddress} what="stake address" /></Fact>
        </dl>
      {/snippet}
    </Rows>
  </Card>
{/if}

<style>
  /* It heads the facts of one vote or proposal. */
  .spread {
    padding: 0.5rem 0.75rem;
    border-radius: 0.5rem;
    background: var(--sunken);
  }

  dl {
    padding-inline: 0.75rem;
  }

  dl > :global(:first-child) {
    border-top: 0;
  }
</style>
