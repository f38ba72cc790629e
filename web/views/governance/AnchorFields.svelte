<!-- @component The URL and hash of a document that the user has published. The hash can be taken from a copy of it. -->
<script lang="ts">
  import { blake2b } from '@noble/hashes/blake2.js';
  import { hex } from '@scure/base';
  import Field from '../../components/Field.svelte';
  import FilePicker from '../../components/FilePicker.svelte';
  import type { AnchorForm } from './anchor-form.svelte';

  /** Far more than any gateway fetches. */
  const MOST_BYTES = 16 << 20;

  const { form }: { form: AnchorForm } = $props();

  async function hashFile([file]: File[]) {
    if (!file) return;
    const bytes = file.size <= MOST_BYTES ? await file.arrayBuffer().catch(() => undefined) : undefined;
    form.errors = bytes ? {} : { hash: 'That file cannot be read, or has more than 16 MiB.' };
    if (bytes) form.hash = hex.encode(blake2b(new Uint8Array(bytes), { dkLen: 32 }));
  }
</script>

<Field label="Document’s URL" placeholder="https://… or ipfs://…" error={form.errors.url} bind:value={form.url} />
<Field label="Document’s hash" hint="Blake2b-256, in hex." error={form.errors.hash} bind:value={form.hash} />
<FilePicker label="Take the hash from a file" onpick={hashFile}>
  The same file that you published. It stays on this device.
</FilePicker>
