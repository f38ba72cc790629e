<!-- @component Gives way to the view of whatever the text names. Until then it asks again after each commit. -->
<script lang="ts">
  import { isHandle } from '../../workers/wallet';
  import Answer from '../components/Answer.svelte';
  import Heading from '../components/Heading.svelte';
  import Loading from '../components/Loading.svelte';
  import { destinationOf } from '../lib/destination';
  import { useWallets } from '../state/context';
  import { ownAccounts } from '../state/own-accounts';
  import { Query } from '../state/query.svelte';
  import HandleResult from './lookup/HandleResult.svelte';
  import NamedResults from './lookup/NamedResults.svelte';
  import { idsFor, linkIn, ONE_POOL_ONLY } from './stake/delegates';

  const { text }: { text: string } = $props();
  const wallets = useWallets();
  const { api } = wallets;

  const query = new Query((client) => destinationOf(text, client, () => ownAccounts(api)));
  const named = $derived(idsFor(text, wallets.names));
  const { link } = $derived(linkIn(text));

  $effect(() => {
    if (query.answer) location.replace(query.answer);
  });
</script>

{#if query.problem || query.answer === null}
  <Heading title="Search"><code>{text}</code></Heading>
  {#if isHandle(text) || named.pools.length + named.dreps.length > 0}
    {#if isHandle(text)}<HandleResult {text} />{/if}
    {#if link?.pools && link.pools.length > 1}<p>{ONE_POOL_ONLY}</p>{/if}
    <NamedResults of="pool" ids={named.pools} />
    <NamedResults of="drep" ids={named.dreps} />
  {:else}
    <Answer {query} sought={link ? 'pool that is known by this ticker' : 'such transaction, block or epoch'}>
      <Loading />
    </Answer>
    <p class="muted">
      You can search for a pool’s ticker or name, a DRep’s name, a link to either, a <code>$handle</code>, an address or
      a payment link, a stake address, a payment credential (<code>addr_vkh…</code>,
      <code>script…</code>), an account key (<code>acct_xvk…</code>, <code>xpub…</code> or hex), the id of a
      transaction, a pool, a DRep or a policy, a token’s fingerprint, an epoch (<code>epoch 3</code>), or a block by its
      hash, its height (<code>block 59,314</code>) or its slot (<code>slot 4320</code>). To find a label, a message or
      an amount, use the search in a wallet’s History.
    </p>
  {/if}
{:else}
  <Loading text="Searching…" />
{/if}
