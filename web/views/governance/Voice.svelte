<!-- @component Who votes with the account's stake, and the account's own registration as a DRep. -->
<script lang="ts">
  import type { DRepRegistration } from '../../../workers/protocol';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import Card from '../../components/Card.svelte';
  import Delegation from '../../components/Delegation.svelte';
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { links } from '../../lib/route';
  import { useAccount } from '../../state/context';
  import { Checkout } from '../send/checkout.svelte';
  import DReps from '../stake/DReps.svelte';
  import StakeReview from '../stake/StakeReview.svelte';
  import AnchorFacts from './AnchorFacts.svelte';

  interface Props {
    registration: DRepRegistration | null | undefined;
    checkout: Checkout;
    onedit: () => void;
  }

  const { registration, checkout, onedit }: Props = $props();
  const account = useAccount();
  const drep = $derived(account.current.spending.stake()?.drep);
  const isOwn = $derived(drep !== undefined && drep === registration?.id);
  /** A delegation to another DRep has the Stake tab's review, which warns of imitations. */
  const delegating = new Checkout();
  let choosing = $state(false);

  function delegate(id: string) {
    void delegating.review('Delegate your vote', { drep: id }, { clear: () => (choosing = false), restore() {} });
  }
</script>

<div class="columns">
  <Card title="Who votes for you">
    {#if isOwn}
      <p>Your stake is delegated to your own DRep, so it counts in the votes that you cast below.</p>
    {:else if drep}
      <dl><Delegation {drep} linked /></dl>
    {:else}
      <p class="muted">Your vote is not delegated, so your stake counts in no vote. Choose a DRep, or become one.</p>
    {/if}
    <div class="cluster">
      <button type="button" class="button" aria-expanded={choosing} onclick={() => (choosing = !choosing)}>
        {choosing ? 'Hide the DReps' : drep ? 'Choose another DRep' : 'Choose a DRep'}
      </button>
      {#if registration && !isOwn}
        <button
          type="button"
          class="button"
          onclick={() => checkout.review('Delegate your vote', { drep: registration.id })}
        >
          Delegate to myself
        </button>
      {/if}
    </div>
  </Card>

  <Card title="You as a DRep">
    {#snippet aside()}
      {#if registration}<Badge tone={registration.active ? 'good' : 'warn'}>
          {registration.active ? 'Active' : 'Inactive'}
        </Badge>{/if}
    {/snippet}
    {#if registration}
      <dl>
        <Fact name="Your id">
          <Identifier text={registration.id} what="DRep’s id" href={links.drep(registration.id)} />
        </Fact>
        <Fact name={registration.active ? 'Active through' : 'Inactive after'}>
          Epoch {registration.expiry} <span class="note">(a vote renews it)</span>
        </Fact>
        <Fact name="Deposit"><Ada lovelace={registration.deposit} /></Fact>
        <AnchorFacts name="Profile" anchor={registration.anchor} />
      </dl>
      <div class="cluster">
        <button type="button" class="button" onclick={onedit}>Update profile</button>
        <button
          type="button"
          class="button"
          onclick={() => checkout.review('Retire as a DRep', { asDRep: { change: 'retire' } })}
        >
          Retire
        </button>
      </div>
    {:else if registration === null}
      <p class="muted">
        Register to vote on actions yourself, with your own stake and any that others delegate to you.
      </p>
      <div class="cluster"><button type="button" class="button" onclick={onedit}>Register as a DRep</button></div>
    {/if}
  </Card>
</div>
{#if choosing}<DReps current={drep} onchoose={delegate} />{/if}
<StakeReview checkout={delegating} pool={undefined} />

<style>
  .columns {
    align-items: stretch;
  }
</style>
