<!-- @component Says which output is kept aside for sites' scripts, or offers to make one. -->
<script lang="ts">
  import { COLLATERAL } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import FormError from '../../components/FormError.svelte';
  import { useAccount } from '../../state/context';
  import { Checkout } from '../send/checkout.svelte';
  import Review from '../send/Review.svelte';

  const account = useAccount();
  const checkout = new Checkout();
  const kept = $derived(account.current.spending.collateral());
</script>

<Card title="Collateral">
  {#if kept}
    <p>
      An output of <Ada lovelace={kept.lovelace} /> is kept aside for sites that run scripts. It is still yours, and a payment
      spends it only if your other outputs are too little.
    </p>
  {:else}
    <p>
      Sites that run scripts, such as exchanges and markets, ask for a small output as collateral. This account has
      none.
    </p>
    <FormError message={checkout.drafting.problem?.message} />
    <div>
      <button
        type="button"
        class="button"
        aria-disabled={checkout.drafting.busy}
        onclick={() => checkout.review('Set collateral aside', { collateral: true })}
      >
        Set collateral aside
      </button>
    </div>
  {/if}
</Card>

<Review {checkout}>
  {#snippet about()}
    <p>
      This moves <Ada lovelace={COLLATERAL} /> into an output of its own, in this account. Collateral is lost only if you
      sign a transaction whose script fails. Perdix runs each script first, and tells you if it would.
    </p>
  {/snippet}
</Review>
