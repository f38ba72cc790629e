<script lang="ts">
  import Icon from './Icon.svelte';

  const SHOWN_MILLISECONDS = 1600;

  /** A `labelled` one is a whole button, for what a screen is mainly about. */
  const { text, what, labelled = false }: { text: string; what: string; labelled?: boolean } = $props();
  let outcome = $state<'Copied' | 'Could not copy'>();

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      outcome = 'Copied';
    } catch {
      outcome = 'Could not copy';
    }
    setTimeout(() => (outcome = undefined), SHOWN_MILLISECONDS);
  }
</script>

<span class="copy">
  <button
    type="button"
    class={labelled ? 'button primary' : 'bare'}
    aria-label="Copy the {what}"
    title="Copy the {what}"
    onclick={copy}
  >
    <Icon name={outcome === 'Copied' ? 'check' : 'copy'} />{#if labelled}Copy{/if}
  </button>
  <span aria-live="polite" class={{ shown: outcome }}>{outcome}</span>
</span>

<style>
  .copy {
    position: relative;
    display: inline-flex;
    flex: none;
  }

  .bare {
    display: grid;
    place-items: center;
    width: 1.75rem;
    height: 1.75rem;
    margin-block: -0.2rem;
    padding: 0;
    border: 0;
    border-radius: 0.375rem;
    background: none;
    color: var(--muted);
    font-size: 0.8125rem;
  }

  .bare:hover {
    background: var(--sunken);
    color: var(--ink);
  }

  .shown {
    position: absolute;
    right: 0;
    bottom: calc(100% + 0.35rem);
    padding: 0.1rem 0.5rem;
    border-radius: 0.375rem;
    background: var(--ink);
    color: var(--paper);
    font-size: 0.75rem;
    white-space: nowrap;
  }
</style>
