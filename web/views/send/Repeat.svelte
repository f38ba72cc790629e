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
  /** From the history, since the list of sent transactions leaves out one that was forgotten. */
  const paid = $derived(draft.alreadyPaid.map((id) => account.current.transaction(id)).findLast(Boolean));
  const leavesOthersUnpaid = $derived(
    sent.some(({ id, state, recipients }) => {
      return state === 'pending' && draft.repeats.includes(id) && recipients.some((it) => !payees.includes(it));
    }),
  );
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
    {#if leavesOthersUnpaid}
      <p>The earlier transaction also pays others. If this one takes its place, they are not paid.</p>
    {/if}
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
    <p>The same payment was confirmed at <Time time={paid.time} />. This one would pay it once more.</p>
  </Notice>
{/if}
