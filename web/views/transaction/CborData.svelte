<!-- @component Metadata or a datum, as text that is made only once it is opened. -->
<script lang="ts">
  import { cborText } from '../../../workers/wallet';
  import CopyButton from '../../components/CopyButton.svelte';
  import { formatBytes } from '../../lib/format';

  const { name, cbor }: { name: string; cbor: string } = $props();
  let open = $state(false);
</script>

<details bind:open>
  <summary>{name} <span class="note">{formatBytes(cbor.length / 2)}</span></summary>
  {#if open}
    {const { text, whole } = $derived(cborText(cbor))}
    <pre dir="ltr">{text}</pre>
    <p class="note spread">
      {whole ? 'Nothing vouches for what it says.' : 'The rest is too long or too deeply nested to show.'}
      <span class="copy">As CBOR <CopyButton text={cbor} what="{name.toLowerCase()} as CBOR" /></span>
    </p>
  {/if}
</details>

<style>
  details {
    margin-top: 0.35rem;
    font-size: 0.875rem;
  }

  .copy {
    display: flex;
    gap: 0.15rem;
    align-items: center;
  }

  pre {
    margin: 0 0 0.35rem;
    padding: 0.6rem 0.75rem;
    overflow: hidden;
    border-radius: 0.5rem;
    background: var(--paper);
    font: 0.8125rem/1.45 var(--mono);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
