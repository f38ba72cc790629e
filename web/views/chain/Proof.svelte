<!-- @component The replay that proves a snapshot in the background: how far it has come, and its pause. -->
<script lang="ts">
  import type { Start } from '../../../workers/protocol';
  import { formatInteger } from '../../../workers/wallet';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import Figure from '../../components/Figure.svelte';
  import Icon from '../../components/Icon.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Meter from '../../components/Meter.svelte';
  import Time from '../../components/Time.svelte';
  import { formatBytes, formatDuration, formatPercent } from '../../lib/format';
  import { sentence } from '../../lib/problem';
  import { useNetworks, useSession } from '../../state/context';

  const { start }: { start: Start } = $props();
  const networks = useNetworks();
  const session = useSession();
  const { proof, proofPace } = $derived(session.sync);
  const paused = $derived(session.profile.proofPaused || session.profile.paused);

  const state = $derived.by(() => {
    const reason = proof?.reason ? ` ${sentence(proof.reason)}` : '';
    if (paused) return 'The proof is paused. Figures stay provisional until it has ended.';
    if (proof?.state === 'comparing') return 'The proof has reached the snapshot, and is comparing the two ledgers.';
    if (proof?.state === 'rescanning') return 'The proof is fetching the earlier history of a wallet that was added.';
    if (proof?.state === 'waiting' && !reason) return 'The proof begins once the newest blocks have been checked.';
    if (proof?.state === 'waiting') return `The proof waits for a source that has the older blocks.${reason}`;
    if (proof?.state === 'failed') return `The proof has met an error, and will try again.${reason}`;
    if (!session.sync.running) return 'The proof goes on when the sync does.';
    return 'This device is replaying the chain up to the snapshot, to compare the two. New blocks come first.';
  });

  const toggle = () => networks.adjust(paused ? { proofPaused: undefined, paused: false } : { proofPaused: true });
</script>

<Card title="Proving the snapshot">
  {#snippet aside()}
    <button type="button" class={['button', { primary: session.profile.proofPaused }]} onclick={toggle}>
      <Icon name={paused ? 'play' : 'pause'} />{paused ? 'Resume the proof' : 'Pause the proof'}
    </button>
  {/snippet}
  <p class="muted" role="status">{state}</p>
  <dl class="figures">
    <Figure name="Proven so far">{formatPercent(session.proofFraction)}</Figure>
    <Figure name="Time left, about">{proofPace ? formatDuration(Math.ceil(proofPace.secondsLeft)) : '–'}</Figure>
    <Figure name="Speed">{proofPace ? `${formatBytes(proofPace.bytesPerSecond)}/s` : '–'}</Figure>
  </dl>
  <Meter fraction={session.proofFraction} label="Proof" strong />
  <dl>
    <Fact name="Replayed to slot">{formatInteger(start.provenToSlot)} of {formatInteger(start.slot)}</Fact>
    <Fact name="The snapshot’s block">{formatInteger(start.height)}, of <Time time={start.time} /></Fact>
    <Fact name="Its digest"><Identifier text={start.digest} what="snapshot’s digest" /></Fact>
  </dl>
</Card>

<style>
  .figures {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(6rem, 1fr));
    gap: 0.75rem;
  }
</style>
