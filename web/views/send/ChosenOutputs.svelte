<!-- @component Says that the form pays from chosen outputs alone, and lets the user undo that. -->
<script lang="ts">
  import Ada from '../../components/Ada.svelte';
  import Notice from '../../components/Notice.svelte';
  import { sum } from '../../lib/amounts';
  import { counted } from '../../lib/format';
  import { useAccount } from '../../state/context';

  const { inputs, onclear }: { inputs: string[]; onclear: () => void } = $props();
  const account = useAccount();
  const lovelace = $derived(sum(inputs.map((place) => account.current.outputs().get(place)?.lovelace ?? '0')));
</script>

<Notice tone="calm" title="From {counted(inputs.length, 'chosen output')}">
  <p>This payment spends <Ada {lovelace} /> and nothing else. What it does not need comes back as change.</p>
  {#snippet actions()}<button type="button" class="button small" onclick={onclear}>Let Perdix choose</button>{/snippet}
</Notice>
