<!-- @component In place of the review of a transaction that cannot be signed. `which` names it, if it is one of several. -->
<script lang="ts">
  import { unprovenRefusal, type TransactionReview } from '../../../workers/dapp';
  import Notice from '../../components/Notice.svelte';

  const { review, which, onclose }: { review: TransactionReview; which?: string; onclose: () => void } = $props();
  const unproven = $derived(unprovenRefusal(review) !== undefined);
</script>

<Notice tone="bad" title={unproven ? 'This cannot be signed until the proof ends' : 'Your Ledger cannot sign it'}>
  <p>{which ? `${which}: ` : ''}{unproven ? review.check.unproven : review.objection}</p>
  {#if unproven}
    <p>Try again once the snapshot is proven. Transactions that spend only your own outputs work meanwhile.</p>
  {/if}
</Notice>
<div class="actions"><button type="button" class="button" onclick={onclose}>Close</button></div>
