<!-- @component Gives way to the view of whatever the text names. Until then it asks again after each commit. -->
<script lang="ts">
  import Answer from '../components/Answer.svelte';
  import Heading from '../components/Heading.svelte';
  import Loading from '../components/Loading.svelte';
  import { links } from '../lib/route';
  import { Query } from '../state/query.svelte';

  const { text }: { text: string } = $props();

  const query = new Query(async (client) => {
    const found = await client.search(text);
    if (found.kind === 'owner') return links.owner({ id: found.id });
    if (found.kind === 'transaction') return links.transaction(found.id);
    return found.kind === 'block' ? links.block(found.hash) : null;
  });

  $effect(() => {
    if (query.answer) location.replace(query.answer);
  });
</script>

{#if query.problem || query.answer === null}
  <Heading title="Search"><code>{text}</code></Heading>
  <Answer {query} sought="such transaction or block"><Loading /></Answer>
  <p class="muted">
    You can search for an address (<code>addr…</code> or Byron), a stake address (<code>stake…</code>), a payment
    credential (<code>addr_vkh…</code>, <code>script…</code>), an account key (<code>acct_xvk…</code>), a transaction’s
    id, or a block by its hash, its height or its slot (<code>slot 4320</code>).
  </p>
{:else}
  <Loading text="Searching…" />
{/if}
