<!-- @component The account's outputs, and what the user keeps aside of them. -->
<script lang="ts">
  import { useAccount } from '../../state/context';
  import Collateral from './Collateral.svelte';
  import OutputList from './OutputList.svelte';

  const account = useAccount();
  const canSpend = $derived(account.current.kind === 'account');
</script>

{#if canSpend && account.current.outputs().size > 0}<Collateral />{/if}
<OutputList {canSpend} />
