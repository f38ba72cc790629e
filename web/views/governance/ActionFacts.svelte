<!-- @component Which action a vote is on, inside a `<dl>`. -->
<script lang="ts">
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { useWallets } from '../../state/context';

  const { id }: { id: string } = $props();
  const wallets = useWallets();
  const title = $derived(wallets.names.action(id)?.title);
</script>

<Fact name="On"><Identifier text={id} what="governance action’s id" /></Fact>
{#if title}<Fact name="Its title"><bdi>{title}</bdi></Fact>{/if}
