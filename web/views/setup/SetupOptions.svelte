<!-- @component A new network's sources, and how much of it to check and keep. Most users leave it folded. -->
<script lang="ts">
  import type { Keeping, Validation } from '../../../workers/protocol';
  import Choice from '../../components/Choice.svelte';
  import { KEEPINGS, LEVELS } from '../../lib/wording';
  import SourceFields from './SourceFields.svelte';

  interface Props {
    network: string;
    /** For a network that is set up already, and so has made its other choices. */
    onlySources: boolean;
    unfolded: boolean;
    sourceFields: SourceFields | undefined;
    validation: Validation;
    keeping: Keeping;
  }

  let {
    network,
    onlySources,
    unfolded = $bindable(),
    sourceFields = $bindable(),
    validation = $bindable(),
    keeping = $bindable(),
  }: Props = $props();
</script>

<details bind:open={unfolded}>
  <summary>
    Sources and options
    {#if !onlySources}<span class="note">{LEVELS[validation].title} check · {KEEPINGS[keeping].title}</span>{/if}
  </summary>
  <div class="options">
    <fieldset>
      <legend>Sources</legend>
      {#key network}<SourceFields bind:this={sourceFields} {network} onproblem={() => (unfolded = true)} />{/key}
    </fieldset>
    {#if !onlySources}
      <fieldset>
        <legend>How much to check</legend>
        <Choice options={LEVELS} bind:value={validation} />
      </fieldset>
      <fieldset>
        <legend>How much to keep</legend>
        <Choice options={KEEPINGS} bind:value={keeping} />
      </fieldset>
    {/if}
  </div>
</details>

<style>
  .options {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1rem;
    padding-bottom: 0.5rem;
  }

  legend {
    margin-bottom: 0.4rem;
    padding: 0;
    font-weight: 600;
  }

  summary .note {
    margin-left: 0.4rem;
    font-weight: normal;
    white-space: nowrap;
  }
</style>
