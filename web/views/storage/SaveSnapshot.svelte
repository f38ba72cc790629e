<!-- @component Saves the proven ledger as a file, from which another browser or device can take a head start. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { saveSnapshot, type SavedSnapshot } from '../../../workers/client';
  import { formatInteger } from '../../../workers/wallet';
  import Card from '../../components/Card.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import ProblemNotice from '../../components/ProblemNotice.svelte';
  import { downloadLarge } from '../../lib/download';
  import { formatBytes } from '../../lib/format';
  import { Action } from '../../state/action.svelte';
  import { useSession } from '../../state/context';

  const session = useSession();
  const action = new Action();
  let abort = new AbortController();
  let written = $state(0);
  let saved = $state.raw<SavedSnapshot>();

  async function save() {
    const { signal } = (abort = new AbortController());
    written = 0;
    saved = undefined;
    // It is of a settled block, since a fork could take the tip back before the file is used.
    const fill = (write: (bytes: Uint8Array) => Promise<void>) =>
      saveSnapshot(
        session.client,
        async (bytes) => {
          signal.throwIfAborted();
          written += bytes.length;
          await write(bytes);
        },
        { settled: true },
      );
    const nameOf = ({ slot }: SavedSnapshot) => `perdix-${session.status?.network.name}-${slot}.snapshot`;
    try {
      saved = await downloadLarge(fill, nameOf);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  onDestroy(() => abort.abort());
</script>

<Card title="Save a snapshot">
  <p class="muted">
    The ledger that this device has worked out, as one file. The extension, another browser or another device can take a
    head start from it. It holds nothing about your wallets.
  </p>
  {#if session.provisional}
    <p>This can be done once the proof has ended. Until then, the ledger here rests on someone else’s word.</p>
  {:else}
    <div class="cluster">
      <button type="button" class="button" onclick={() => (action.busy ? abort.abort() : action.run(save))}>
        {action.busy ? 'Stop' : 'Save a snapshot'}
      </button>
      {#if action.busy}<span class="note">{formatBytes(written)} written. Stay on this screen.</span>{/if}
    </div>
  {/if}
  {#if action.problem}<ProblemNotice problem={action.problem} />{/if}
  {#if saved}
    <div class="saved" role="status">
      <p>Saved {formatBytes(written)}, as of slot {formatInteger(saved.slot)}. Its digest is:</p>
      <Identifier text={saved.digest} what="snapshot’s digest" whole />
      <p class="note">Paste it where you open the file, to be sure that the file was not changed on its way.</p>
    </div>
  {/if}
</Card>

<style>
  .saved {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.4rem;
    padding: 0.85rem 1rem;
    border-radius: 0.6rem;
    background: var(--sunken);
  }
</style>
