<!-- @component Asks what a DRep's registration or update is to say. `registration` is null for one that is new. -->
<script lang="ts">
  import type { Anchor, DRepRegistration } from '../../../workers/protocol';
  import { drepOf, type Intent } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import { useAccount } from '../../state/context';
  import type { Checkout } from '../send/checkout.svelte';
  import AnchoredForm from './AnchoredForm.svelte';

  interface Props {
    registration: DRepRegistration | null;
    checkout: Checkout;
    onclose: () => void;
  }

  const { registration, checkout, onclose }: Props = $props();
  const account = useAccount();
  const title = $derived(registration ? 'Update your DRep profile' : 'Register as a DRep');
  const document = $derived({
    title: 'Public profile',
    text: 'A CIP-119 document with your name and aims, which you have published. Without one, others see only your id.',
    anchor: registration?.anchor,
    open: registration !== null,
  });
  let ownStake = $state(true);

  function onreview(profile: { anchor?: Anchor }) {
    const intent: Intent = { asDRep: { change: registration ? 'update' : 'register', ...profile } };
    if (!registration && ownStake) intent.drep = drepOf(account.current).id;
    void checkout.review(title, intent, { clear: onclose, restore() {} });
  }
</script>

<AnchoredForm {title} {document} {checkout} {onreview} {onclose}>
  {#if !registration}
    <p>
      A DRep votes with the stake that is delegated to it. Registering locks a deposit of
      <Ada lovelace={account.current.parameters.drepDeposit} />, which you get back when you retire.
    </p>
    <label class="check"><input type="checkbox" bind:checked={ownStake} /> Delegate my own vote to myself</label>
  {/if}
</AnchoredForm>
