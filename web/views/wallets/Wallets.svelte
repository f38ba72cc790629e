<!-- @component The IDs whose transactions a wallet store keeps. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Heading from '../../components/Heading.svelte';
  import Time from '../../components/Time.svelte';
  import { problemOf } from '../../lib/problem';
  import { parseWatched } from '../../lib/watch';
  import { useNetworks, useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import MissingHistory from './MissingHistory.svelte';
  import WalletRow from './WalletRow.svelte';

  const networks = useNetworks();
  const session = useSession();
  const id = $props.id();
  const query = new Query(async (client) => (session.status ? client.watched() : []));
  const watched = $derived(query.answer ?? []);
  const missing = $derived(watched.flatMap(({ missingBefore }) => missingBefore ?? []));
  let text = $state('');
  let failure = $state<string>();

  async function add(event: SubmitEvent) {
    event.preventDefault();
    const typed = text;
    try {
      // A secret does not stay on screen, but a mistyped ID does, to be put right.
      text = '';
      const owners = parseWatched(typed);
      text = typed;
      for (const owner of owners) await networks.watch(owner);
      if (text === typed) text = '';
    } catch (error) {
      failure = problemOf(error).message;
    }
  }
</script>

{#if session.profile.keeping === 'archive'}
  <Heading title="Wallets">This store is an archive. It has the history of every address: search for one.</Heading>
{:else}
  <Heading title="Wallets">This device keeps the transactions of these. No source learns which they are.</Heading>

  {#if missing.length > 0}<MissingHistory before={Math.max(...missing)} />{/if}

  <Card title="Watched">
    {#snippet aside()}{#if session.status?.tipTime}<span class="note">
          As of <Time time={session.status.tipTime} />
        </span>{/if}{/snippet}
    {#if session.profile.watch.length === 0}
      <p class="muted">None yet.</p>
    {:else}
      <ul class="rows">
        {#each session.profile.watch as owner (owner.id)}<WalletRow {owner} {watched} />{/each}
      </ul>
    {/if}
  </Card>

  <Card title="Add a wallet">
    <form onsubmit={add} novalidate>
      <input
        type="text"
        aria-label="Wallet to watch"
        aria-describedby={id}
        aria-invalid={failure !== undefined}
        placeholder="Address or account key"
        autocomplete="off"
        autocapitalize="none"
        spellcheck="false"
        bind:value={text}
        oninput={() => (failure = undefined)}
      />
      <button class="button primary">Watch</button>
    </form>
    {#if failure}<p class="error" role="alert">{failure}</p>{/if}
    <p {id} class="note">
      A stake address, an address, a payment credential or an account key. Its balance shows at once, and its
      transactions are kept from now on. Earlier ones need a rescan.
    </p>
  </Card>
{/if}

<style>
  form {
    display: flex;
    gap: 0.6rem;
  }
</style>
