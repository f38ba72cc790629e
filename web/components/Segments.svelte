<!-- @component One of a few short options, side by side: a filter, a range, a mode. `options` has their titles. -->
<script lang="ts" generics="Value extends string">
  let {
    label,
    options,
    value = $bindable(),
  }: { label: string; options: Record<Value, string>; value: Value } = $props();
  const id = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each Object.keys(options) as Value[] as option (option)}
    <label><input type="radio" name={id} value={option} bind:group={value} />{options[option]}</label>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex-wrap: wrap;
    justify-self: start;
    padding: 0.2rem;
    border-radius: 0.6rem;
    background: var(--sunken);
  }

  label {
    position: relative;
    padding: 0.3rem clamp(0.5rem, 2vw, 0.8rem);
    border: 1px solid transparent;
    border-radius: 0.45rem;
    color: var(--muted);
    font-size: 0.875rem;
    font-weight: 600;
  }

  label:has(:checked) {
    border-color: var(--outline);
    background: var(--surface);
    color: var(--ink);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }

  input[type='radio'] {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    cursor: pointer;
    opacity: 0;
  }
</style>
