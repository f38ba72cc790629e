<!-- @component A place on which files are chosen or dropped. A `folder` is chosen whole, and cannot be dropped. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    multiple?: boolean;
    folder?: boolean;
    accept?: string;
    onpick: (files: File[]) => void;
    children: Snippet;
  }

  const { label, multiple = false, folder = false, accept, onpick, children }: Props = $props();
  let dragging = $state(false);

  function choose({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    onpick([...(input.files ?? [])]);
    // A file that was put right can then be picked again.
    input.value = '';
  }

  function drag(event: DragEvent) {
    event.preventDefault();
    if (folder) return;
    dragging = event.type === 'dragover';
    if (event.type === 'drop' && event.dataTransfer?.files.length) onpick([...event.dataTransfer.files]);
  }
</script>

<label class={{ dragging }} ondragover={drag} ondragleave={drag} ondrop={drag}>
  <input type="file" class="spoken" {multiple} webkitdirectory={folder} {accept} onchange={choose} />
  <strong>{label}</strong>
  <span class="note">{@render children()}</span>
</label>

<style>
  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    padding: 1.1rem;
    border: 1px dashed var(--outline);
    border-radius: 0.6rem;
    text-align: center;
    overflow-wrap: anywhere;
    cursor: pointer;
  }

  label:is(:hover, .dragging) {
    border-color: var(--accent);
    background: var(--accent-wash);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }

  strong {
    color: var(--accent);
  }
</style>
