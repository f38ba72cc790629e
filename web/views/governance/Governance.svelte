<!-- @component The account's Vote tab: who votes for it, and the actions that the ledger holds. -->
<script lang="ts">
  import type { GovernanceAction } from '../../../workers/protocol';
  import { drepOf } from '../../../workers/wallet';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import Pager from '../../components/Pager.svelte';
  import { useAccount } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import { Checkout } from '../send/checkout.svelte';
  import Pending from '../send/Pending.svelte';
  import DraftProblem from '../stake/DraftProblem.svelte';
  import ActionCard from './ActionCard.svelte';
  import GovernanceReview from './GovernanceReview.svelte';
  import ProfileForm from './ProfileForm.svelte';
  import Voice from './Voice.svelte';
  import VoteBadge from './VoteBadge.svelte';
  import VoteForm from './VoteForm.svelte';
  import { voteOf } from './wording';

  const PAGE = 10;

  const account = useAccount();
  const checkout = new Checkout();
  const own = drepOf(account.current);
  const registration = new Query((client) => client.drepRegistration(own.hash));
  // A count reads every account, so it does not follow each block. It does follow the account's own transactions.
  const transactions = $derived(account.current.summary().transactions);
  const actions = new Query((client) => client.governanceActions(), { seldom: true, subject: () => transactions });
  let form = $state.raw<'profile' | GovernanceAction>();
  let offset = $state(0);

  const drep = $derived(account.current.spending.stake()?.drep);
  const isOpen = ({ status }: GovernanceAction) => Number(status === 'open');

  function onclose() {
    form = undefined;
    checkout.drafting.problem = null;
  }
</script>

{#if !account.current.parameters.features.governance}
  <Card>
    <Empty icon="ballot" title="No voting yet">
      Governance begins with the Conway era, which this chain has not reached.
    </Empty>
  </Card>
{:else}
  <Pending />
  <Voice registration={registration.answer} {checkout} onedit={() => (form = 'profile')} />

  <div>
    <h2>Governance actions</h2>
    <p class="note">
      Counted on this device by the ledger’s own rules. The count that decides is made as each epoch begins.
    </p>
  </div>
  <Answer query={actions}>
    {#snippet children(all)}
      {#each all.toSorted((a, b) => isOpen(b) - isOpen(a)).slice(offset, offset + PAGE) as action (action.id)}
        {const cast = $derived(voteOf(own.id, action))}
        <ActionCard {action}>
          {#if drep || registration.answer}
            <div class="spread">
              <div class="cluster sides">
                {#if drep && drep !== own.id}
                  <span>
                    {drep.startsWith('drep') ? 'Your DRep' : 'Your standing vote'}
                    <VoteBadge vote={voteOf(drep, action)} />
                  </span>
                {/if}
                {#if registration.answer}<span>You <VoteBadge vote={cast} /></span>{/if}
              </div>
              {#if registration.answer && action.status === 'open'}
                <button type="button" class={['button', { primary: !cast }]} onclick={() => (form = action)}>
                  {cast ? 'Change your vote' : 'Vote'}
                </button>
              {/if}
            </div>
          {/if}
        </ActionCard>
      {:else}
        <Card><Empty icon="ballot" title="Nothing to vote on">No action is open at the tip of the chain.</Empty></Card>
      {/each}
      <Pager label="Pages of actions" total={all.length} size={PAGE} bind:offset />
    {/snippet}
  </Answer>

  {#if form === 'profile'}
    <ProfileForm registration={registration.answer ?? null} {checkout} {onclose} />
  {:else if form}
    <VoteForm action={form} {checkout} {onclose} />
  {:else}
    <DraftProblem {checkout} />
  {/if}
  <GovernanceReview {checkout} actions={actions.answer ?? []} />
{/if}

<style>
  .sides {
    gap: 0.35rem 1.25rem;
  }
</style>
