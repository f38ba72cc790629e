<!-- @component The address that a searched handle pays, or why it pays none. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { problemOf } from '../../lib/problem';
  import { links } from '../../lib/route';
  import { useWallets } from '../../state/context';
  import { Query } from '../../state/query.svelte';

  const { text }: { text: string } = $props();
  const { tokens } = useWallets().api;
  const query = new Query(() => tokens.resolveHandle(text).catch((error: unknown) => problemOf(error).message));
</script>

<Card title="ADA Handle">
  {#if typeof query.answer === 'string'}
    <p class="muted">{query.answer}</p>
  {:else if query.answer}
    {const { handle, address } = $derived(query.answer)}
    <p>In the verified chain, <strong>{handle}</strong> leads to this address:</p>
    <Identifier text={address} what="address" href={links.owner({ id: address })} whole />
  {/if}
</Card>
