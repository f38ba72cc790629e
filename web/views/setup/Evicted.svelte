<!-- @component Says why the page has started from nothing: an eviction can take the settings with the chain data. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import Notice from '../../components/Notice.svelte';
  import { useNetworks } from '../../state/context';

  const { stores, profiles } = useNetworks();
  let evicted = $state.raw<string[]>([]);

  onMount(async () => {
    const all = await stores.evictedStores().catch(() => []);
    evicted = all.filter((name) => !profiles.some(({ store }) => store === name));
  });

  async function dismiss() {
    await Promise.allSettled(evicted.map((name) => stores.deleteStore(name)));
    evicted = [];
  }
</script>

{#if evicted.length > 0}
  <Notice tone="warn" title="The browser has deleted the chain data">
    <p>
      It took the settings too, and any wallets, as a browser may when the disk is nearly full. The funds are still on
      the chain. Make room, set the network up again below, and restore each wallet from its phrase or from a backup
      file.
    </p>
    {#snippet actions()}<button type="button" class="button" onclick={dismiss}>Dismiss</button>{/snippet}
  </Notice>
{/if}
