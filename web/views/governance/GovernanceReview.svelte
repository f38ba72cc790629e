<!-- @component The review of a vote, or of a DRep's registration, update or retirement. -->
<script lang="ts">
  import type { GovernanceAction } from '../../../workers/protocol';
  import { VOTE_ORDERS } from '../../../workers/wallet';
  import Fact from '../../components/Fact.svelte';
  import Notice from '../../components/Notice.svelte';
  import type { Checkout } from '../send/checkout.svelte';
  import Review from '../send/Review.svelte';
  import ActionFacts from './ActionFacts.svelte';
  import AnchorFacts from './AnchorFacts.svelte';
  import { summaryOf } from './wording';

  const { checkout, actions }: { checkout: Checkout; actions: GovernanceAction[] } = $props();
</script>

<Review {checkout}>
  {#snippet about({ intent: { vote, asDRep, drep } })}
    {#if vote}
      {const content = $derived(actions.find(({ id }) => id === vote.action)?.content)}
      <p>Your vote is public. A later one replaces it, for as long as the action is open.</p>
      <dl>
        <Fact name="Your choice"><strong>{VOTE_ORDERS[vote.choice]}</strong></Fact>
        <ActionFacts id={vote.action} />
        {#if content}<Fact name="Its effect">{summaryOf(content)}</Fact>{/if}
        <AnchorFacts name="Your reasons" anchor={vote.anchor} />
      </dl>
    {:else if asDRep?.change === 'retire'}
      <Notice tone="warn" title="Your votes on open actions are withdrawn">
        <p>Everyone who delegates to you, yourself included, must choose another DRep before withdrawing rewards.</p>
      </Notice>
    {:else if asDRep}
      <p>
        {asDRep.change === 'register'
          ? 'This registers your account’s DRep key.'
          : 'This replaces your profile, and keeps you active.'}
        {drep ? 'Your own vote is delegated to it, in place of any other DRep.' : ''}
        {asDRep.anchor ? '' : 'You will have no public profile.'}
      </p>
      {#if asDRep.anchor}<dl><AnchorFacts name="Profile" anchor={asDRep.anchor} /></dl>{/if}
    {:else}
      <p>Your stake will count in the votes that you cast. Your pool stays as it is.</p>
    {/if}
  {/snippet}
</Review>
