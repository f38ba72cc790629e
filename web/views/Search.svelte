<!-- @component Gives way to the view of whatever the text names. Until then it asks again after each commit. -->
<script lang="ts">
  import Answer from '../components/Answer.svelte';
  import Heading from '../components/Heading.svelte';
  import Loading from '../components/Loading.svelte';
  import { destinationOf } from '../lib/destination';
  import { useWallets } from '../state/context';
  import { ownAccounts } from '../state/own-accounts';
  import { Query } from '../state/query.svelte';

  const { text }: { text: string } = $props();
  const { api } = useWallets();

  const query = new Query((client) => destinationOf(text, client, () => ownAccounts(api)));

  $effect(() => {
    if (query.answer) location.replace(query.answer);
  });
</script>

{#if query.problem || query.answer === null}
  <Heading title="Search"><code>{text}</code></Heading>
  <Answer {query} sought="such transaction, block or epoch"><Loading /></Answer>
  <p class="muted">
    You can search for an address or a payment link, a stake address, a payment credential (<code>addr_vkh…</code>,
    <code>script…</code>), an account key (<code>acct_xvk…</code>, <code>xpub…</code> or hex), the id of a transaction,
    a pool, a DRep or a policy, a token’s fingerprint, an epoch (<code>epoch 3</code>), or a block by its hash, its
    height (<code>block 59,314</code>) or its slot (<code>slot 4320</code>). To find a label, a message or an amount,
    use the search in a wallet’s History.
  </p>
{:else}
  <Loading text="Searching…" />
{/if}
