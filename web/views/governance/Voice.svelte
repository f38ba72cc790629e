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
  import type { Checkout } from '../send/checkout.svelte';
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
</script>

<div class="columns">
  <Card title="Who votes for you">
    {#if isOwn}
      <p>Your stake is delegated to your own DRep, so it counts in the votes that you cast below.</p>
    {:else if drep}
      <dl><Delegation {drep} /></dl>
    {:else}
      <p class="muted">Your vote is not delegated, so your stake counts in no vote. Choose a DRep, or become one.</p>
    {/if}
    <div class="cluster">
      <a class="button" href={links.wallet(account.current, 'stake')}>{drep ? 'Change' : 'Choose'} under Stake</a>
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
        <Fact name={registration.active ? 'Active without voting through' : 'Inactive until you vote, after'}>
          Epoch {registration.expiry}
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
