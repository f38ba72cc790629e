<!-- @component The sync, and what it has verified. -->
<script lang="ts">
  import type { Phase } from '../../../workers/session';
  import Heading from '../../components/Heading.svelte';
  import Icon from '../../components/Icon.svelte';
  import { formatPercent } from '../../lib/format';
  import { useNetworks, useSession } from '../../state/context';
  import { useLacks } from '../gateway/lacks';
  import ChooseStart from '../start/ChooseStart.svelte';
  import Import from '../start/Import.svelte';
  import Disproof from './Disproof.svelte';
  import NewestBlocks from './NewestBlocks.svelte';
  import Proof from './Proof.svelte';
  import Settled from './Settled.svelte';
  import Sources from './Sources.svelte';
  import Stages from './Stages.svelte';
  import SyncNotices from './SyncNotices.svelte';
  import Tip from './Tip.svelte';
  import Verified from './Verified.svelte';

  const networks = useNetworks();
  const session = useSession();
  const { status, phase, sync, provisional, importing } = $derived(session);
  const lacks = $derived.by(useLacks());

  function describe(phase: Phase): [title: string, explanation: string] {
    const kept = status?.tip ? 'All that was checked is still here to search.' : 'No block has been checked yet.';
    if (importing)
      return ['Taking a head start', 'The snapshot comes first, then the newer blocks, and then the proof.'];
    switch (phase) {
      case 'syncing':
        return ['Checking the chain', 'You can already search the blocks that are saved.'];
      case 'raising':
        return [
          'Raising the chain to full',
          'Checking older signatures and scripts, from the blocks on this device. Your wallets work meanwhile, and new blocks keep coming.',
        ];
      case 'mending':
        return ['Checking the store', 'Reading every byte that it holds. The sync waits meanwhile.'];
      case 'stopping':
        return ['Stopping', 'Saving the blocks that are nearly done.'];
      case 'paused':
        return [
          'Paused',
          session.syncFraction === null ? kept : `It stopped at ${formatPercent(session.syncFraction)}. ${kept}`,
        ];
      case 'done':
        return [
          provisional ? 'At the tip, with a head start' : 'The chain is checked',
          `This device has the best chain that its sources offer${lacks?.tip ? '' : ', and takes new blocks as they come'}.`,
        ];
      case 'unreachable':
        return ['Working offline', kept];
      case 'refused':
        return ['A block was refused', kept];
      case 'failed':
        return ['The sync stopped', kept];
      default:
        return ['Looking for new blocks', 'Asking the sources what they have, and comparing their chains.'];
    }
  }

  const [title, explanation] = $derived(describe(phase));
  let choosing = $state(false);
  const paused = $derived(phase === 'paused');
</script>

<Heading {title}>
  {explanation}
  {#snippet aside()}
    {#if !importing && (sync.running || paused || phase === 'stopping')}
      <button
        type="button"
        class={['button', { primary: paused }]}
        onclick={() => networks.adjust({ paused: !paused })}
      >
        <Icon name={paused ? 'play' : 'pause'} />{paused ? 'Resume' : 'Pause'}
      </button>
    {/if}
  {/snippet}
</Heading>

{#if importing}<Import saved={importing} />{:else}<SyncNotices />{/if}
{#if !status && !importing && paused}
  {#if choosing}
    <ChooseStart oncancel={() => (choosing = false)} />
  {:else}
    <div><button type="button" class="button" onclick={() => (choosing = true)}>Take a head start</button></div>
  {/if}
{/if}
{#if sync.progress}<Stages progress={sync.progress} pace={sync.pace} downloads={phase !== 'raising'} />{/if}
{#if provisional}<Proof start={provisional} />{/if}
{#if status?.start?.report}<Disproof {status} report={status.start.report} />{/if}
{#if status?.tip}
  <div class="columns">
    <div class="stack">
      <Sources />
      <Verified {status} />
    </div>
    <div class="stack">
      <Tip {status} tip={status.tip} />
      {#if !provisional}<Settled {status} tip={status.tip} />{/if}
      <NewestBlocks />
    </div>
  </div>
{:else if !importing}
  <Sources />
{/if}
