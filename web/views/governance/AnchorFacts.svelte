<!-- @component An anchor, inside a `<dl>`. Anyone can write any address there, so it is text and never a link. -->
<script lang="ts">
  import { printable } from '../../../workers/base';
  import type { Anchor } from '../../../workers/protocol';
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';

  const { name, anchor }: { name: string; anchor: Anchor | null | undefined } = $props();
</script>

{#if anchor}
  <Fact {name}><bdi>{printable(anchor.url)}</bdi></Fact>
  <Fact name="Its hash"><Identifier text={anchor.hash} what="document’s hash" /></Fact>
{/if}

<style>
  bdi {
    overflow-wrap: anywhere;
  }
</style>
