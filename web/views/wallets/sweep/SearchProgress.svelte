<script lang="ts">
  import Meter from '../../../components/Meter.svelte';
  import type { FundsSearch } from './search.svelte';

  const { search }: { search: FundsSearch } = $props();
</script>

{#if search.fraction !== undefined}
  <Meter fraction={search.fraction} label="Search for Daedalus funds" />
  <p class="note">Perdix is looking through every unspent output of the chain. No server is asked.</p>
{/if}
