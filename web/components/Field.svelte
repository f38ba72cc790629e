<!--
@component A labelled text box with its hint and its error. With `rows` it has several lines, and `end` goes inside it,
after the text. Nothing that is typed goes to a spelling service or to autofill, unless `autocomplete` says so.
-->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLInputAttributes, HTMLTextareaAttributes } from 'svelte/elements';

  interface Props extends Omit<HTMLInputAttributes, 'value'> {
    label: string;
    value: string;
    hint?: string;
    error?: string;
    rows?: number;
    end?: Snippet;
  }

  let { label, value = $bindable(), hint, error, rows, end, type = 'text', ...rest }: Props = $props();
  const id = $props.id();
  let control = $state<HTMLElement>();
  const shared: HTMLInputAttributes = $derived({
    id,
    autocomplete: 'off',
    autocapitalize: 'none',
    autocorrect: 'off',
    spellcheck: false,
    'aria-invalid': Boolean(error),
    'aria-describedby': [error && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(' ') || undefined,
    ...rest,
  });

  export function focus() {
    control?.focus();
  }
</script>

<div class="field">
  <label for={id}>{label}</label>
  <div class="box">
    {#if rows}
      <textarea {...shared as HTMLTextareaAttributes} {rows} bind:this={control} bind:value></textarea>
    {:else}
      <input {...shared} {type} class={{ shortened: end }} bind:this={control} bind:value />
    {/if}
    {#if end}<span class="end">{@render end()}</span>{/if}
  </div>
  {#if error}<p id="{id}-error" class="error" role="alert">{error}</p>{/if}
  {#if hint}<p id="{id}-hint" class="note">{hint}</p>{/if}
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.3rem;
    align-content: start;
  }

  label {
    font-weight: 600;
  }

  .box {
    position: relative;
    display: flex;
  }

  .box .shortened {
    padding-right: 4rem;
  }

  .end {
    position: absolute;
    inset: 0 0.875rem 0 auto;
    display: flex;
    align-items: center;
    color: var(--muted);
  }
</style>
