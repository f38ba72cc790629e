<!-- @component In place of a history that a wallet store does not keep. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import { problemOf } from '../../lib/problem';
  import type { Viewer } from '../../lib/route';
  import { useNetworks, useWallets } from '../../state/context';

  const { owner }: { owner: Viewer } = $props();
  const networks = useNetworks();
  const wallets = useWallets();
  let failure = $state<string>();

  const watch = () => wallets.watch(owner).catch((error: unknown) => (failure = problemOf(error).message));
</script>

<Notice tone="calm" title="This history is not kept">
  <p>
    This device keeps every balance, but only the transactions of the wallets that it watches{owner.gap
      ? ', up to the address gap that they were added with'
      : ''}.
  </p>
  {#if failure}<p class="error" role="alert">{failure}</p>{/if}
  {#snippet actions()}
    <button type="button" class="button" disabled={networks.busy} onclick={watch}>Watch this wallet</button>
  {/snippet}
</Notice>
