<!-- @component A watched ID. Removing it asks first, since its history goes with it. -->
<script lang="ts">
  import type { Watched } from '../../../workers/types';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Notice from '../../components/Notice.svelte';
  import { counted } from '../../lib/format';
  import { links, type Viewer } from '../../lib/route';
  import { useNetworks, useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';

  const { owner, watched }: { owner: Viewer; watched: Watched[] } = $props();
  const networks = useNetworks();
  const session = useSession();
  const query = new Query(async (client) => session.status && client.balance(owner.id, { gap: owner.gap }));
  const balance = $derived(query.problem ? null : query.answer);
  const kept = $derived(watched.find(({ id }) => id === (balance?.id ?? owner.id)));
  let asking = $state(false);

  const remove = () => networks.unwatch(owner, kept?.id);
</script>

<li class="stack" aria-label={owner.id}>
  <div class="spread">
    <div>
      <Identifier text={owner.id} what="wallet’s ID" href={links.owner(owner)} />
      {#if balance}
        <p class="cluster">
          <span>{balance.mayLackAddresses ? 'At least ' : ''}<Ada lovelace={balance.lovelace} /></span>
          <span class="note">in {counted(balance.utxos, 'unspent output')}</span>
        </p>
      {:else if query.problem}
        <p class="error">{query.problem.message}</p>
      {/if}
    </div>
    <div class="cluster">
      {#if kept?.missingBefore === null}
        <Badge tone="good">Whole history</Badge>
      {:else if kept}
        <Badge tone="warn">History missing</Badge>
      {/if}
      {#if kept}
        <button type="button" class="button" aria-expanded={asking} onclick={() => (asking = !asking)}>
          {asking ? 'Keep it' : 'Remove…'}
        </button>
      {:else}
        <button type="button" class="button" onclick={remove}>Remove</button>
      {/if}
    </div>
  </div>
  {#if asking}
    <Notice tone="warn">
      <p>
        Its transactions are deleted from this device, and only a rescan brings them back. Its funds are not affected.
      </p>
      {#snippet actions()}
        <button type="button" class="button danger" onclick={remove}>Stop watching it</button>
      {/snippet}
    </Notice>
  {/if}
</li>

<style>
  .spread {
    row-gap: 0.5rem;
  }
</style>
