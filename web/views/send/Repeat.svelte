<!-- @component In a review: what the draft has to do with earlier payments of the same amount to the same address. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import Time from '../../components/Time.svelte';
  import { useAccount } from '../../state/context';
  import type { Checkout, Proposal } from './checkout.svelte';

  const { checkout, proposal }: { checkout: Checkout; proposal: Proposal } = $props();
  const account = useAccount();
  const { intent, draft } = $derived(proposal);
  const sent = $derived(account.current.spending.sent());
  const payees = $derived(draft.outputs.filter(({ change }) => !change).map(({ address }) => address));
  const paid = $derived(sent.find(({ id }) => draft.alreadyPaid.includes(id)));
  const paysSamePayee = $derived(
    sent.some(({ id, state, recipients }) => {
      return state === 'pending' && id !== draft.id && payees.some((address) => recipients.includes(address));
    }),
  );

  async function choose({ currentTarget: box }: { currentTarget: HTMLInputElement }) {
    await checkout.setSeparate(box.checked);
    // If the draft could not be made again, the tick must still say what would be signed.
    box.checked = intent.again ?? false;
  }
</script>

{#if draft.repeats.length > 0 || intent.again}
  <Notice tone="warn" title={intent.again ? 'Both payments can be paid' : 'This repeats an earlier payment'}>
    <p>
      The same payment was made before. It is in no block, but could still enter one.
      {intent.again
        ? 'This one is paid as well.'
        : 'This one competes with it for the same funds, so only one is paid.'}
    </p>
    <label class="check">
      <input type="checkbox" checked={intent.again} disabled={checkout.sending.busy} onchange={choose} />
      This is a separate payment: pay both
    </label>
  </Notice>
{:else if paysSamePayee}
  <Notice tone="warn" title="Another payment to this address is still pending">
    <p>Its amount is different, so this is a separate payment. If both enter the chain, both are paid.</p>
  </Notice>
{/if}
{#if paid}
  <Notice tone="warn" title="You have just made this payment">
    <p>The same payment, sent at <Time time={paid.sentAt} />, is confirmed. This one would pay it once more.</p>
  </Notice>
{/if}
