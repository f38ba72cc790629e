<!-- @component An output that a transaction spent or made. `children` says where it came from or went. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { OutputView } from '../../../workers/protocol';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import TokenChips from '../../components/TokenChips.svelte';
  import { links } from '../../lib/route';
  import Datum from './Datum.svelte';

  const { output, children }: { output: OutputView; children: Snippet } = $props();
</script>

<div class="spread">
  <Identifier text={output.address} what="address" href={links.owner({ id: output.address })} />
  <Ada lovelace={output.lovelace} />
</div>
<div class="spread">
  <span class="note">{@render children()}</span>
  {#if output.own}<Badge tone="good">This owner</Badge>{/if}
</div>
{#if Object.keys(output.assets).length > 0}
  <div class="cluster"><TokenChips assets={output.assets} limit={4} expandable /></div>
{/if}
<Datum datum={output.datum} datumHash={output.datumHash} />

<style>
  .cluster {
    gap: 0.3rem;
    margin-top: 0.35rem;
  }
</style>
