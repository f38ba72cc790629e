<!-- @component Asks what a DRep's registration or update is to say. `registration` is null for one that is new. -->
<script lang="ts">
  import type { DRepRegistration } from '../../../workers/protocol';
  import { drepOf, type Intent } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import FormError from '../../components/FormError.svelte';
  import { useAccount } from '../../state/context';
  import type { Checkout } from '../send/checkout.svelte';
  import { AnchorForm } from './anchor-form.svelte';
  import AnchorFields from './AnchorFields.svelte';

  interface Props {
    registration: DRepRegistration | null;
    checkout: Checkout;
    onclose: () => void;
  }

  const { registration, checkout, onclose }: Props = $props();
  const account = useAccount();
  const title = $derived(registration ? 'Update your DRep profile' : 'Register as a DRep');
  // svelte-ignore state_referenced_locally
  const form = new AnchorForm(registration?.anchor);
  let ownStake = $state(true);

  function review(event: Event) {
    event.preventDefault();
    const profile = form.read();
    if (!profile) return;
    const intent: Intent = { asDRep: { change: registration ? 'update' : 'register', ...profile } };
    if (!registration && ownStake) intent.drep = drepOf(account.current).id;
    void checkout.review(title, intent, { clear: onclose, restore() {} });
  }
</script>

{#if !checkout.proposal}
  <Dialog {title} {onclose}>
    <form class="stack" onsubmit={review}>
      {#if !registration}
        <p>
          A DRep votes with the stake that is delegated to it. Registering locks a deposit of
          <Ada lovelace={account.current.parameters.drepDeposit} />, which you get back when you retire.
        </p>
        <label class="check"><input type="checkbox" bind:checked={ownStake} /> Delegate my own vote to myself</label>
      {/if}
      <details open={registration !== null}>
        <summary>Public profile (optional)</summary>
        <div class="stack">
          <p class="note">
            A CIP-119 document with your name and aims, which you have published. Without one, others see only your id.
          </p>
          <AnchorFields {form} />
        </div>
      </details>
      <FormError message={checkout.drafting.problem?.message} />
      <div class="actions">
        <button type="button" class="button" onclick={onclose}>Cancel</button>
        <button class="button primary" aria-disabled={checkout.drafting.busy}>Review</button>
      </div>
    </form>
  </Dialog>
{/if}
