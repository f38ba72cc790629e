<!-- @component Says that the figures of a wallet or an address stop short of the present, and why. Shows nothing at the tip. -->
<script lang="ts">
  import { reachOf, type Phase } from '../../../workers/session';
  import type { Snippet } from 'svelte';
  import Meter from '../../components/Meter.svelte';
  import Notice from '../../components/Notice.svelte';
  import Time from '../../components/Time.svelte';
  import { links } from '../../lib/route';
  import { useSession } from '../../state/context';

  const CAUSES: Partial<Record<Phase, string>> = {
    syncing: 'Still checking the chain',
    paused: 'The sync is paused',
    unreachable: 'No source can be reached',
    refused: 'The sync stopped at an invalid block',
    failed: 'The sync has stopped',
  };

  const { children }: { children?: Snippet } = $props();
  const session = useSession();
  const { phase, sync } = $derived(session);
  const tipTime = $derived(session.status?.tipTime ?? null);
  const stale = $derived(tipTime === null || session.warning('staleTip') !== undefined);
  const title = $derived(
    CAUSES[phase] ?? (stale && (phase === 'done' ? 'The sources have no newer blocks' : 'Waiting for newer blocks')),
  );
</script>

{#if title && phase !== 'opening' && phase !== 'unopened' && !session.trouble && !session.importing}
  <Notice tone={session.working ? 'calm' : 'warn'} {title}>
    <p>
      {#if children}
        {@render children()}
      {:else if tipTime === null}
        No block has been checked yet, so no payment is shown.
      {:else}
        What you see {session.provisional ? 'goes' : 'is verified'} up to <Time time={tipTime} />. Anything later is
        missing.
      {/if}
      <a href={links.chain}>See the sync</a>
    </p>
    {#if phase === 'syncing' && sync.progress}
      <Meter fraction={reachOf(sync.progress).fraction} label="Checking the chain" />
    {/if}
  </Notice>
{/if}
