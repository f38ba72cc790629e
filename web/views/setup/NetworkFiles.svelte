<!-- @component Takes a private network's files, all at once or a few at a time, and says which are still needed. -->
<script lang="ts">
  import { exactText, MAX_GENESIS_BYTES } from '../../../workers/network';
  import FilePicker from '../../components/FilePicker.svelte';
  import Icon from '../../components/Icon.svelte';
  import { formatBytes } from '../../lib/format';
  import type { Assembly, PickedFiles } from '../../lib/network-files';

  const STATES = {
    picked: { icon: 'check', text: 'added' },
    pinned: { icon: 'down', text: 'will come from the source, checked by its hash' },
    optional: { icon: 'dash', text: 'not added: the chain can be checked without it' },
    missing: { icon: 'cross', text: 'missing' },
  } as const;

  interface Props {
    picked: PickedFiles;
    assembly: Assembly;
    /** Whether the user has tried to go on. Until then, having no file is not a mistake. */
    submitted: boolean;
  }

  let { picked = $bindable(), assembly, submitted }: Props = $props();
  let skipped = $state<string[]>([]);
  const begun = $derived(Object.keys(picked).length > 0);

  async function textOf(file: File): Promise<string | null> {
    return file.size <= MAX_GENESIS_BYTES ? exactText(new Uint8Array(await file.arrayBuffer())) : null;
  }

  async function add(files: File[]) {
    skipped = [];
    const added: [string, string][] = [];
    for (const file of files) {
      const text = await textOf(file).catch(() => null);
      if (text === null) skipped.push(file.name);
      else added.push([file.name, text]);
    }
    picked = { ...picked, ...Object.fromEntries(added) };
  }
</script>

<div class="files">
  <FilePicker
    label="Choose config.json and the genesis files"
    multiple
    accept=".json,.yaml,.yml,application/json"
    onpick={add}
  >
    or drop them here. They stay on this device.
  </FilePicker>
  {#if begun}
    <ul>
      {#each assembly.files as { name, state }, index (index)}
        <li>
          <span class={state}><Icon name={STATES[state].icon} /></span>
          <code>{name}</code>
          <span class="note">{STATES[state].text}</span>
        </li>
      {/each}
    </ul>
  {/if}
  {#if skipped.length > 0}
    <p class="note" role="status">
      Left out, as a folder, not text or over {formatBytes(MAX_GENESIS_BYTES)}: {skipped.join(', ')}.
    </p>
  {/if}
  {#if 'problem' in assembly && (begun || submitted)}<p class="error" role="alert">{assembly.problem}</p>{/if}
</div>

<style>
  .files {
    display: grid;
    gap: 0.6rem;
    margin-top: 0.6rem;
  }

  .picked {
    color: var(--good);
  }

  .missing {
    color: var(--bad);
  }
</style>
