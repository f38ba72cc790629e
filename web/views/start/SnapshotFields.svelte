<!-- @component Where a head start's snapshot comes from, and what the user then takes on trust. -->
<script lang="ts">
  import { readAncillaryKey, readDigest } from '../../../workers/start';
  import type { StartFrom } from '../../../workers/sync';
  import Field from '../../components/Field.svelte';
  import FilePicker from '../../components/FilePicker.svelte';
  import FormError from '../../components/FormError.svelte';
  import Segments from '../../components/Segments.svelte';
  import { counted, formatBytes } from '../../lib/format';
  import { problemOf } from '../../lib/problem';
  import type { ChainSizeQuery } from '../../state/chain-size.svelte';

  const ORIGINS = { mithril: 'Mithril', file: 'File', node: 'Node', mirror: 'Mirror' };
  type Origin = keyof typeof ORIGINS;

  const TRUSTED: Record<Origin, string> = {
    mithril: 'Mithril publishes a node’s ledger, signed with one key. You trust whoever holds that key.',
    file: 'Save one under Storage in a Perdix that has the whole chain. You trust whoever made the file.',
    node: 'Choose one of the numbered folders in cardano-node’s db/ledger. You trust that node.',
    mirror: 'A mirror’s snapshot counts only with a digest from somewhere else. You trust whoever gave you the digest.',
  };

  const FIELDS = {
    digest: {
      label: 'Digest',
      hint: 'Perdix shows it when it saves a snapshot. A snapshot with any other is refused.',
      missing: 'Paste the snapshot’s digest.',
      read: readDigest,
    },
    ancillaryKey: {
      label: 'Ancillary key',
      hint: 'Only the public networks’ keys are built in. This network’s is in its Mithril’s ancillary.vkey file.',
      missing: 'Paste the key.',
      read: readAncillaryKey,
    },
  };

  const { query }: { query: ChainSizeQuery } = $props();
  const offerOf = (kind: Origin) => query.size?.headStarts.find((offer) => offer.kind === kind);

  let chosen = $state<Origin>();
  const origin = $derived(chosen ?? (offerOf('mithril') ? 'mithril' : 'file'));
  const offer = $derived(offerOf(origin));
  const isPicked = $derived(origin === 'file' || origin === 'node');
  const asked = $derived(origin === 'file' || origin === 'mirror' ? 'digest' : offer?.needs);
  let files = $state.raw<File[]>([]);
  let typed = $state('');
  let problem = $state<string>();
  let typedProblem = $state<string>();

  function choose(next: Origin, picked: File[] = []) {
    chosen = next;
    files = picked;
    problem = typedProblem = undefined;
  }

  function lack(): string | undefined {
    if (isPicked) return files.length > 0 ? undefined : 'Choose the snapshot first.';
    if (offer) return undefined;
    if (!query.size && !query.failure) return 'The sources have not said yet which snapshots they offer.';
    return `None of the sources offers ${origin === 'mithril' ? 'Mithril’s' : 'a'} snapshot. Add one that does, or choose another way.`;
  }

  /** Null if something is lacking, once the user has been told what. */
  export function read(): StartFrom | null {
    problem = lack();
    if (problem) return null;
    const from = offer?.from ?? files;
    if (!asked || (origin === 'file' && typed.trim() === '')) return { from };
    try {
      return { from, [asked]: FIELDS[asked].read(typed) };
    } catch (error) {
      typedProblem = typed.trim() === '' ? FIELDS[asked].missing : problemOf(error).message;
      return null;
    }
  }
</script>

<div class="fields">
  <Segments label="Where the snapshot comes from" options={ORIGINS} bind:value={() => origin, choose} />
  <p>{TRUSTED[origin]}</p>
  {#if isPicked}
    {#key origin}
      <FilePicker
        label={origin === 'node' ? 'Choose the snapshot’s folder' : 'Choose the snapshot file'}
        folder={origin === 'node'}
        onpick={(picked) => choose(origin, picked)}
      >
        {#if files[0]}
          <bdi>{files.length > 1 ? counted(files.length, 'file') : files[0].name}</bdi>,
          {formatBytes(files.reduce((sum, { size }) => sum + size, 0))}
        {:else}
          It stays on this device.
        {/if}
      </FilePicker>
    {/key}
  {:else if !problem}
    <p class="note" role="status">
      {offer ? `It is a download of about ${formatBytes(offer.downloadBytes)}.` : lack()}
    </p>
  {/if}
  {#if asked}
    <Field
      label={FIELDS[asked].label + (origin === 'file' ? ', if you have it' : '')}
      hint={FIELDS[asked].hint}
      error={typedProblem}
      oninput={() => (typedProblem = undefined)}
      bind:value={typed}
    />
  {/if}
  <FormError message={problem} />
  <p class="note">
    Until the proof ends, every figure is marked as provisional. You can pay at once. But a false snapshot could show
    money that is not there, so wait for the proof before you rely on a payment to you.
  </p>
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.7rem;
    padding: 0.85rem 1rem;
    border: 1px solid var(--line);
    border-radius: 0.6rem;
  }
</style>
