<!-- @component Chooses again where a network that has no chain data begins. -->
<script lang="ts">
  import { tick } from 'svelte';
  import Card from '../../components/Card.svelte';
  import { ChainSizeQuery } from '../../state/chain-size.svelte';
  import { useNetworks, useSession } from '../../state/context';
  import StartChoice from './StartChoice.svelte';

  const { oncancel }: { oncancel: () => void } = $props();
  const networks = useNetworks();
  const session = useSession();
  const query = new ChainSizeQuery(() => session.profile.sources);
  let way = $state<'genesis' | 'snapshot'>('snapshot');
  let choice: StartChoice;

  /** The button that opened this form is gone. */
  const takeFocus = (form: HTMLElement) => void tick().then(() => form.querySelector<HTMLElement>(':checked')?.focus());

  function start(event: SubmitEvent) {
    event.preventDefault();
    const startFrom = choice.read();
    if (startFrom === null) return;
    void networks.startFrom(startFrom);
    oncancel();
  }
</script>

<Card title="Where to begin">
  <form class="stack" onsubmit={start} novalidate {@attach takeFocus}>
    <StartChoice
      bind:this={choice}
      bind:way
      {query}
      validation={session.profile.validation}
      keeping={session.profile.keeping}
    />
    <div class="cluster">
      <button class="button primary" disabled={networks.busy}>Start</button>
      <button type="button" class="button quiet" onclick={oncancel}>Cancel</button>
    </div>
  </form>
</Card>
