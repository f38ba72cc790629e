<!-- @component A mirror's address. If the page's own host is a mirror too, it is offered. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { problemOf } from '../../lib/problem';
  import { parseSource, probeSource, sourceLabel } from '../../lib/source';

  const { initial = '' }: { initial?: string } = $props();
  const id = $props.id();
  const ownOrigin = `${location.origin}/`;

  let text = $derived(initial);
  let offered = $state(false);
  let problem = $state<string>();
  let input: HTMLInputElement;

  onMount(async () => {
    offered = (await probeSource(ownOrigin)) === 'mirror';
    if (offered && text === '') enter(ownOrigin);
  });

  function enter(source: string) {
    text = source;
    problem = undefined;
  }

  /** The source in its usual spelling, or else null, once the user has been told why. */
  export function read(): string | null {
    try {
      enter(parseSource(text));
      return text;
    } catch (error) {
      problem = problemOf(error).message;
      input.focus();
      return null;
    }
  }
</script>

<div>
  <label for={id} class="spoken">Mirror address</label>
  <input
    {id}
    type="text"
    inputmode="url"
    placeholder="https://mirror.example/preview"
    autocapitalize="none"
    spellcheck="false"
    aria-invalid={problem !== undefined}
    aria-describedby="{id}-help"
    bind:this={input}
    bind:value={text}
    oninput={() => (problem = undefined)}
  />
  {#if problem}<p class="error" role="alert">{problem}</p>{/if}
  <p id="{id}-help" class="note">
    {#if offered && text === ownOrigin}
      This page’s own host has a mirror. It must hold the network that you chose: a source never decides that.
    {:else}
      The address of a mirror: static files that <code>perdix publish</code> makes of a node’s folder.
    {/if}
  </p>
  {#if offered && text !== ownOrigin}
    <button type="button" class="button" onclick={() => enter(ownOrigin)}>Use {sourceLabel(ownOrigin)}</button>
  {/if}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.4rem;
    justify-items: start;
  }
</style>
