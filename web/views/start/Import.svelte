<!-- @component A snapshot on its way into a new store: how far it has come, or why it stopped and what can be done next. -->
<script lang="ts">
  import type { SavedStart } from '../../../workers/session';
  import Card from '../../components/Card.svelte';
  import FilePicker from '../../components/FilePicker.svelte';
  import Meter from '../../components/Meter.svelte';
  import Notice from '../../components/Notice.svelte';
  import { formatBytes, formatPercent } from '../../lib/format';
  import { useNetworks, useSession } from '../../state/context';
  import ChooseStart from './ChooseStart.svelte';

  const { saved }: { saved: SavedStart } = $props();
  const networks = useNetworks();
  const session = useSession();
  const { phase, sync } = $derived(session);
  const { bytes, totalBytes } = $derived(sync.snapshot ?? { bytes: 0, totalBytes: null });
  const fraction = $derived(totalBytes ? Math.min(bytes / totalBytes, 1) : 0);
  const files = $derived('files' in saved ? saved.files : []);
  let choosing = $state(false);
</script>

{#snippet actions()}
  {#if !sync.needsFiles}
    <button type="button" class="button" onclick={() => networks.adjust({ paused: false })}>Try again</button>
  {/if}
  <button type="button" class="button" onclick={() => (choosing = true)}>Choose another snapshot</button>
  <button type="button" class="button" onclick={() => networks.startFrom()}>Start from genesis</button>
{/snippet}

{#if choosing}
  <ChooseStart oncancel={() => (choosing = false)} />
{:else if sync.needsFiles}
  <Notice tone="warn" title="Choose the snapshot again" {actions}>
    <p>
      A browser lets only the tab in which you chose a file read it, and only until a reload. If another tab is still
      reading it, this one follows when that is done.
    </p>
    <FilePicker
      label={files.length > 1 ? 'Choose the snapshot’s folder' : 'Choose the snapshot file'}
      folder={files.length > 1}
      onpick={(from) => from.length > 0 && networks.startFrom({ from, digest: saved.digest })}
    >
      Last time: <bdi>{files.slice(0, 3).join(', ')}</bdi>
    </FilePicker>
  </Notice>
{:else if phase === 'paused'}
  <Notice tone="calm" title="The head start was cancelled" {actions}>
    <p>Nothing of the snapshot was kept.</p>
  </Notice>
{:else if phase === 'failed' || phase === 'unreachable'}
  <Notice tone="bad" title="The snapshot could not be used" {actions}>
    <p>{sync.problem?.message ?? 'No source can be reached.'}</p>
    <p>Nothing of it was kept, and your wallets are as they were. {sync.running ? 'Perdix keeps trying.' : ''}</p>
  </Notice>
{:else}
  <Card title="Reading the snapshot">
    {#snippet aside()}
      <button type="button" class="button" onclick={() => networks.adjust({ paused: true })}>Cancel</button>
    {/snippet}
    <Meter {fraction} label="Reading the snapshot" strong />
    <p class="spread note">
      <span>Your wallet opens as soon as this is done. Keep this tab open until then.</span>
      {#if bytes > 0}
        <span>{totalBytes ? `${formatPercent(fraction)} of ${formatBytes(totalBytes)}` : formatBytes(bytes)}</span>
      {/if}
    </p>
  </Card>
{/if}
