<!-- @component A token's name. It is isolated and clipped, so it cannot reorder or paint over the text around it. -->
<script lang="ts">
  import type { Token } from '../lib/tokens';

  const { token }: { token: Token } = $props();
</script>

{#if token.spelling === 'text'}
  <bdi>{token.name}</bdi>
  {#if token.label !== undefined}<span class="note" title="The name’s CIP-67 label">({token.label})</span>{/if}
{:else if token.spelling === 'hex'}
  <code title="The name is not printable text, so these are its bytes">
    <span class="muted">hex</span>
    {token.name}
  </code>
{:else}
  <em class="muted">no name</em>
{/if}

<style>
  bdi {
    display: inline-block;
    max-width: 100%;
    overflow: clip;
    overflow-wrap: anywhere;
  }
</style>
