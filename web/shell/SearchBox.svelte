<script lang="ts">
  import Icon from '../components/Icon.svelte';
  import { links, looksSecret, type Route } from '../lib/route';

  const { route }: { route: Route } = $props();
  /** What was not found stays in the box, to be put right. */
  let text = $derived(route.view === 'search' ? route.text : '');
  let refused = $state(false);
  let input: HTMLInputElement;

  function search(event: SubmitEvent) {
    event.preventDefault();
    refused = looksSecret(text);
    if (refused) text = '';
    else if (text.trim() !== '') location.hash = links.search(text.trim());
  }

  function focusOnSlash(event: KeyboardEvent) {
    const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
    if (event.key !== '/' || event.ctrlKey || event.metaKey || typing) return;
    event.preventDefault();
    input.select();
  }
</script>

<svelte:window onkeydown={focusOnSlash} />

<form role="search" onsubmit={search}>
  <input
    type="search"
    aria-label="Search for an address, an account key, a transaction, a block, an epoch, a pool, a DRep or a token"
    aria-keyshortcuts="/"
    placeholder="Address, transaction, block, ticker…"
    autocomplete="off"
    autocapitalize="none"
    spellcheck="false"
    bind:this={input}
    bind:value={text}
    oninput={() => (refused = false)}
  />
  <button aria-label="Search"><Icon name="search" /></button>
  {#if refused}
    <p class="error" role="alert">That looks like a recovery phrase or a private key. A search never needs one.</p>
  {/if}
</form>

<style>
  form {
    position: relative;
    flex: 1;
    min-width: 0;
  }

  form input {
    padding-right: 2.75rem;
    text-overflow: ellipsis;
  }

  button {
    position: absolute;
    top: 0;
    right: 0;
    width: 2.75rem;
    height: 2.75rem;
    border: 0;
    border-radius: 0.5rem;
    background: none;
    color: var(--accent);
  }

  p {
    margin-top: 0.35rem;
  }

  @media (max-width: 58rem) {
    form {
      flex-basis: 50%;
    }
  }
</style>
