<!-- @component The front page: the sync, and what it has verified. -->
<script lang="ts">
  import Heading from '../../components/Heading.svelte';
  import Icon from '../../components/Icon.svelte';
  import { sourceLabel } from '../../lib/source';
  import { useNetworks, useSession } from '../../state/context';
  import type { Phase } from '../../state/session.svelte';
  import NewestBlocks from './NewestBlocks.svelte';
  import Stages from './Stages.svelte';
  import SyncNotices from './SyncNotices.svelte';
  import Tip from './Tip.svelte';
  import Verified from './Verified.svelte';

  const networks = useNetworks();
  const session = useSession();
  const { status, phase } = $derived(session);

  function describe(phase: Phase, source: string): [title: string, explanation: string] {
    const kept = status?.tip ? 'All that was checked is still here to search.' : 'No block has been checked yet.';
    switch (phase) {
      case 'syncing':
        return ['Checking the chain', `Blocks are coming from ${source}. You can already search those that are saved.`];
      case 'raising':
        return ['Raising the chain to full', 'Checking older signatures and scripts, from the blocks on this device.'];
      case 'stopping':
        return ['Stopping', 'Saving the blocks that are nearly done.'];
      case 'paused':
        return ['Paused', kept];
      case 'done':
        return ['The chain is checked', `This device has all that ${source} offers, and asks for more each minute.`];
      case 'unreachable':
        return ['Working offline', kept];
      case 'refused':
        return ['A block was refused', kept];
      case 'failed':
        return ['The sync stopped', kept];
      default:
        return ['Looking for new blocks', `Asking ${source} what it has.`];
    }
  }

  const [title, explanation] = $derived(describe(phase, sourceLabel(session.profile.source)));
  const paused = $derived(phase === 'paused');
</script>

<Heading {title}>
  {explanation}
  {#snippet aside()}
    {#if session.working || paused}
      <button
        type="button"
        class={['button', { primary: paused }]}
        onclick={() => networks.adjust({ paused: !paused })}
      >
        <Icon name={paused ? 'play' : 'pause'} />{paused ? 'Resume' : 'Pause'}
      </button>
    {:else if phase === 'done'}
      <button type="button" class="button" onclick={() => networks.adjust({})}>Look for new blocks</button>
    {/if}
  {/snippet}
</Heading>

<SyncNotices />
{#if session.progress}<Stages progress={session.progress} pace={session.pace} downloads={phase !== 'raising'} />{/if}
{#if status?.tip}
  <div class="columns">
    <Verified {status} />
    <div class="stack">
      <Tip {status} tip={status.tip} />
      <NewestBlocks />
    </div>
  </div>
{/if}
