<script lang="ts">
  import type { WalletInfo } from '../../../workers/wallet';
  import Badge from '../../components/Badge.svelte';
  import Icon from '../../components/Icon.svelte';

  const { wallet }: { wallet: WalletInfo } = $props();
</script>

{#if wallet.device}<Badge><Icon name="device" />Ledger</Badge>{:else if !wallet.keys}<Badge>
    <Icon name="eye" />Watch only
  </Badge>{/if}
