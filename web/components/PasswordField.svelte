<!-- @component A secret that can be shown on request. A `fresh` one is being chosen, and not recalled. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Field from './Field.svelte';

  interface Props extends Omit<ComponentProps<typeof Field>, 'label' | 'rows' | 'end' | 'type'> {
    label?: string;
    fresh?: boolean;
  }

  let { label = 'Spending password', value = $bindable(), fresh = false, ...rest }: Props = $props();
  let shown = $state(false);
  let field: Field;

  export function focus() {
    field.focus();
  }
</script>

<Field
  {label}
  type={shown ? 'text' : 'password'}
  autocomplete={fresh ? 'new-password' : 'current-password'}
  {...rest}
  bind:this={field}
  bind:value
>
  {#snippet end()}
    <button type="button" class="link" onclick={() => (shown = !shown)}>{shown ? 'Hide' : 'Show'}</button>
  {/snippet}
</Field>
