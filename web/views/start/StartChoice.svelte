<!-- @component The start from genesis and the head start, side by side, each with whom it trusts and how long it takes. -->
<script lang="ts">
  import type { Keeping, Validation } from '../../../workers/protocol';
  import type { StartFrom } from '../../../workers/sync';
  import Choice from '../../components/Choice.svelte';
  import { estimate } from '../../lib/estimate';
  import { formatDuration } from '../../lib/format';
  import type { ChainSizeQuery } from '../../state/chain-size.svelte';
  import SnapshotFields from './SnapshotFields.svelte';

  interface Props {
    way: 'genesis' | 'snapshot';
    query: ChainSizeQuery;
    validation: Validation;
    keeping: Keeping;
  }

  let { way = $bindable(), query, validation, keeping }: Props = $props();
  let fields = $state<SnapshotFields>();

  const seconds = $derived(
    query.size && estimate(query.size, { validation, keeping, threads: navigator.hardwareConcurrency }).seconds,
  );
  const whole = $derived(
    seconds === undefined ? 'hours on mainnet' : seconds < 60 ? 'under a minute' : `about ${formatDuration(seconds)}`,
  );
  const quick = $derived(seconds === undefined || seconds > 300 ? 'minutes' : whole);
  const options = $derived({
    genesis: {
      title: 'From genesis',
      summary: `Trusts nobody. Your wallet is ready once the whole chain is checked, which takes ${whole}.`,
    },
    snapshot: {
      title: 'Head start',
      summary: `Ready in ${quick}, on the word of a snapshot. Proving that in the background takes ${whole}.`,
    },
  });

  /** Undefined for a start from genesis. Null if something is lacking, once the user has been told what. */
  export const read = (): StartFrom | undefined | null => (way === 'snapshot' ? fields?.read() : undefined);
</script>

<fieldset>
  <legend class="spoken">Where to begin</legend>
  <Choice {options} bind:value={way} />
</fieldset>
{#if way === 'snapshot'}<SnapshotFields bind:this={fields} {query} />{/if}
