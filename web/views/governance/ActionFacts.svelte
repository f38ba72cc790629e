<!-- @component Which action a vote is on, inside a `<dl>`. -->
<script lang="ts">
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { useWallets } from '../../state/context';

  const { id }: { id: string } = $props();
  const wallets = useWallets();
  const title = $derived(wallets.names.action(id)?.title);
</script>

{#if title}<Fact name="Title"><bdi>{title}</bdi></Fact>{/if}
<Fact name="Action’s id"><Identifier text={id} what="governance action’s id" /></Fact>
