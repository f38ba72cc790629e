<!-- @component Offers collateral to an account that has ada and none. It is mounted afresh for another account. -->
<script lang="ts">
  import { links } from '../../lib/route';
  import { openAccount } from '../../state/open-account';
  import type { Offered } from '../accounts';

  const { chosen }: { chosen: Offered } = $props();
  // svelte-ignore state_referenced_locally
  const query = openAccount(chosen.wallet.id, chosen.info.index);
</script>

{#if query.answer?.current.outputs().size && !query.answer.current.spending.collateral()}
  <p>
    This account has no collateral, which sites that run scripts ask for.
    <a href={links.wallet(chosen, 'outputs')}>Set collateral aside</a>
  </p>
{/if}
