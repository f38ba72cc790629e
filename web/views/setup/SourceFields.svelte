<!-- @component The addresses of one or more mirrors. What the page's own host has for the network is offered. -->
<script lang="ts">
  import { onMount, tick } from 'svelte';
  import Icon from '../../components/Icon.svelte';
  import { findOffers, isMithril, type Offer } from '../../lib/offers';
  import { problemOf } from '../../lib/problem';
  import { parseSource, sourceLabel } from '../../lib/source';
  import { MITHRIL } from '../../lib/wording';

  /** Without `initial`, the first offer is filled in, and follows `network` until the user changes a field. */
  const { network, initial }: { network: string; initial?: string[] } = $props();
  const id = $props.id();

  let found = $state.raw<Offer[]>([]);
  let edited = $state.raw<string[]>();
  let problem = $state<{ index: number; message: string }>();
  /** As they were when a field was last left, so that half an address is never asked for anything. */
  let finished = $state.raw<string[]>();
  const inputs: HTMLInputElement[] = $state([]);

  const offers = $derived(found.filter((offer) => (offer.network ?? network) === network).map(({ source }) => source));
  const untouched = $derived(initial ?? [offers[0] ?? '']);
  const texts = $derived(edited ?? untouched);

  onMount(async () => (found = await findOffers()));

  function enter(all: string[]) {
    edited = all;
    problem = undefined;
  }

  async function change(all: string[], focus: number) {
    enter((finished = all));
    await tick();
    inputs[focus]?.focus();
  }

  function append(source: string) {
    const filled = texts.filter((text) => text.trim() !== '');
    return change([...filled, source], filled.length);
  }

  function parseAll(all: string[]): string[] | NonNullable<typeof problem> {
    const isBlank = all.every((text) => text.trim() === '');
    const sources: string[] = [];
    for (const [index, text] of all.entries()) {
      try {
        const source = offers.includes(text) ? text : isBlank || text.trim() !== '' ? parseSource(text) : null;
        if (source && !sources.includes(source)) sources.push(source);
      } catch (error) {
        return { index, message: problemOf(error).message };
      }
    }
    return sources;
  }

  /** What has been entered so far, or none if some of it is not an address. */
  export function peek(): string[] {
    const parsed = parseAll(finished ?? untouched);
    return Array.isArray(parsed) ? parsed : [];
  }

  /** The sources in their usual spelling, or else null, once the user has been told why. */
  export function read(): string[] | null {
    const parsed = parseAll(texts);
    if (Array.isArray(parsed)) return parsed;
    problem = parsed;
    inputs[parsed.index]?.focus();
    return null;
  }
</script>

<div class="fields">
  {#each texts as text, index (index)}
    <div class="field">
      <label for="{id}-{index}" class="spoken">Mirror address{index > 0 ? ` ${index + 1}` : ''}</label>
      <input
        id="{id}-{index}"
        type="text"
        inputmode="url"
        placeholder="https://mirror.example/preview"
        autocapitalize="none"
        spellcheck="false"
        aria-invalid={problem?.index === index}
        aria-describedby="{id}-help"
        value={text}
        bind:this={inputs[index]}
        oninput={({ currentTarget }) => enter(texts.with(index, currentTarget.value))}
        onchange={() => (finished = texts)}
      />
      {#if texts.length > 1}
        <button
          type="button"
          class="button"
          aria-label="Remove source {index + 1}"
          onclick={() => change(texts.toSpliced(index, 1), Math.max(0, index - 1))}
        >
          <Icon name="cross" />
        </button>
      {/if}
    </div>
    {#if problem?.index === index}<p class="error" role="alert">{problem.message}</p>{/if}
    {#if isMithril(text)}
      <p class="note">{MITHRIL}</p>
    {:else if offers.includes(text)}
      <p class="note">
        This page’s own host has a mirror. It must hold the network that you chose: a source never decides that.
      </p>
    {/if}
  {/each}
  <div class="cluster">
    <button type="button" class="button" onclick={() => append('')}>Add another source</button>
    {#each offers.filter((offer) => !texts.includes(offer)) as offer (offer)}
      <button type="button" class="button" onclick={() => append(offer)}>
        Add {isMithril(offer) ? 'Mithril’s archives' : sourceLabel(offer)}
      </button>
    {/each}
  </div>
  <p id="{id}-help" class="note">
    A mirror is static files that <code>perdix publish</code> makes of a node’s folder. With several, downloads are shared
    out and the best valid chain wins.
  </p>
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }

  .field {
    display: flex;
    gap: 0.4rem;
  }

  .field button {
    padding-inline: 0.8rem;
  }
</style>
