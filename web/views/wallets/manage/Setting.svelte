<!-- @component One saved value, changed in place. -->
<script lang="ts">
  import Field from '../../../components/Field.svelte';
  import { Action } from '../../../state/action.svelte';

  interface Props {
    label: string;
    hint?: string;
    inputmode?: 'numeric';
    saved: string;
    onsave: (value: string) => Promise<unknown>;
  }

  const { label, hint, inputmode, saved, onsave }: Props = $props();
  const action = new Action();
  const stored = $derived(saved);
  let value = $derived(stored);
  let field: Field;
  let done = $state(false);

  async function save() {
    await onsave(value);
    value = stored;
    done = true;
    // The button has gone.
    field.focus();
  }
</script>

<form onsubmit={action.submit(save)} novalidate>
  <Field
    {label}
    {hint}
    {inputmode}
    error={action.problem?.message}
    oninput={() => (done = false)}
    bind:this={field}
    bind:value
  >
    {#snippet end()}
      <span role="status">{done ? 'Saved' : ''}</span>
      {#if value !== stored}<button class="link" aria-disabled={action.busy}>Save</button>{/if}
    {/snippet}
  </Field>
</form>
