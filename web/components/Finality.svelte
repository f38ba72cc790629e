<!-- @component How settled a block is, inside a `<dl>`. -->
<script lang="ts">
  import { formatInteger } from '../../workers/wallet';
  import { isBehind } from '../lib/finality';
  import { counted } from '../lib/format';
  import { useSession } from '../state/context';
  import Fact from './Fact.svelte';

  const { of }: { of: { slot: number; confirmations: number } } = $props();
  const { slot, confirmations } = $derived(of);
  const session = useSession();
  const { status } = $derived(session);
</script>

<Fact name="Confirmations">{formatInteger(confirmations)}</Fact>
{#if session.provisional}
  <Fact name="Settled">Not until the proof ends</Fact>
{:else if status}
  {const wanting = $derived(Math.max(1, status.securityParam + 1 - confirmations))}
  <Fact name="Behind the core tip">{isBehind(slot, status.coreTip) ? 'Yes' : 'Not yet'}</Fact>
  <Fact name="Behind the immutable tip">
    {isBehind(slot, status.immutableTip) ? 'Yes' : `Not yet: ${counted(wanting, 'more block')}`}
  </Fact>
{/if}
