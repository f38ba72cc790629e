<!-- @component A hash or an address, shortened unless `whole`, with a button that copies all of it. -->
<script lang="ts">
  import { abbreviate } from '../lib/format';
  import CopyButton from './CopyButton.svelte';

  const { text, what, href, whole = false }: { text: string; what: string; href?: string; whole?: boolean } = $props();
  const shown = $derived(whole ? text : abbreviate(text));
</script>

<span class="identifier">
  <code title={whole ? undefined : text}>
    {#if href}<a {href}>{shown}</a>{:else}{shown}{/if}
  </code>
  <CopyButton {text} {what} />
</span>

<style>
  .identifier {
    display: inline-flex;
    gap: 0.15rem;
    align-items: center;
    max-width: 100%;
  }
</style>
