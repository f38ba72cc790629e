<!-- @component What a store lacks of a history, and what brings it: the proof, or else a rescan. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import Time from '../../components/Time.svelte';
  import { momentOf } from '../../../workers/client';
  import { formatInteger } from '../../../workers/wallet';
  import { useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import Rescan from './Rescan.svelte';

  const { before, mayLackAddresses = false }: { before: number; mayLackAddresses?: boolean } = $props();
  const session = useSession();
  // A wallet store keeps a wallet's transactions from when it is added, which may be later than the snapshot.
  const start = new Query(async (client) => momentOf(before, await client.parameters()).time, {
    subject: () => before,
    seldom: true,
  });
</script>

{#if session.provisional}
  <Notice tone="calm" title="Earlier history arrives with the proof">
    <p>
      A snapshot has only balances. {#if start.answer !== undefined}Transactions before <Time time={start.answer} /> appear
        when the proof ends.{/if}
    </p>
  </Notice>
{:else}
  <Notice tone="warn" title="Earlier history is missing">
    <p>
      Transactions before slot {formatInteger(before)} were not kept.
      {#if mayLackAddresses}Funds beyond a long run of emptied addresses may be missing too.{/if}
      A rescan downloads those blocks again, checks them against the hashes on this device, and searches them for all watched
      wallets at once. If it is stopped, it goes on from there.
    </p>
    <Rescan />
  </Notice>
{/if}
