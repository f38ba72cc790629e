<!-- @component Says why a transaction that has no form could not be drafted. -->
<script lang="ts">
  import Dialog from '../../components/Dialog.svelte';
  import type { Checkout } from '../send/checkout.svelte';

  const { checkout }: { checkout: Checkout } = $props();
  const dismiss = () => (checkout.drafting.problem = null);
</script>

{#if checkout.drafting.problem}
  <Dialog title="This cannot be done yet" onclose={dismiss}>
    <p role="alert">{checkout.drafting.problem.message}</p>
    <div class="actions"><button type="button" class="button primary" onclick={dismiss}>Back</button></div>
  </Dialog>
{/if}
