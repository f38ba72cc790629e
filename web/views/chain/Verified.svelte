<!-- @component Which slots were checked at which level, and how many checks that took. All of it is the store's word. -->
<script lang="ts">
  import type { Status } from '../../../workers/protocol';
  import { formatInteger } from '../../../workers/wallet';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import { LEVELS } from '../../lib/wording';
  import { useNetworks, useSession } from '../../state/context';

  const { status }: { status: Status } = $props();
  const networks = useNetworks();
  const session = useSession();
  const { provisional } = $derived(session);
  const levels = $derived([...new Set(status.ranges.map((range) => range.validation))]);
  const slotsAt = (level: string) =>
    status.ranges
      .filter((range) => range.validation === level)
      .map((range) => `${formatInteger(range.fromSlot)} to ${formatInteger(range.toSlot)}`)
      .join('; ');
</script>

<Card title={provisional ? 'Checked since the snapshot' : 'What was verified'}>
  <div class={['coverage', { provisional }]} aria-hidden="true">
    {#each status.ranges as range, index (index)}
      <span class={range.validation} style:flex-grow={range.toSlot - range.fromSlot + 1}></span>
    {/each}
  </div>
  {#each levels as level (level)}
    <div>
      <p class="cluster">
        <span class={['key', level, { provisional }]}></span>
        <strong>{LEVELS[level].title}</strong>
        <span class="muted">slots {slotsAt(level)}</span>
      </p>
      <p class="note">
        {LEVELS[level].checked}
        {#if provisional}Those checks went by the snapshot’s ledger, so they hold only if it is true.{/if}
      </p>
    </div>
  {/each}
  {#if status.validation !== 'full' && status.keeping === 'archive' && session.phase !== 'raising' && !provisional}
    <div class="cluster">
      <button type="button" class="button" onclick={() => networks.adjust({ validation: 'full', paused: false })}>
        Raise to full
      </button>
      <span class="note">Nothing is downloaded again.</span>
    </div>
  {/if}
  <dl>
    <Fact name="Blocks">{formatInteger(status.blocks)}</Fact>
    <Fact name="Header signatures">{formatInteger(status.verified.headerSignatures)}</Fact>
    <Fact name="VRF proofs">{formatInteger(status.verified.vrfProofs)}</Fact>
    <Fact name="Transactions">{formatInteger(status.transactions)}</Fact>
    <Fact name="Transaction signatures">{formatInteger(status.verified.witnesses)}</Fact>
    <Fact name="Plutus scripts run">{formatInteger(status.verified.scripts)}</Fact>
    {#if status.checkpoints > 0}<Fact name="Checkpoints in force">{formatInteger(status.checkpoints)}</Fact>{/if}
  </dl>
</Card>

<style>
  .coverage {
    display: flex;
    height: 1.5rem;
    mask: var(--barring);
  }

  .coverage span {
    min-width: 0.6rem;
  }

  .key {
    width: 0.7rem;
    height: 0.7rem;
    border-radius: 0.2rem;
  }

  .full {
    background: var(--good);
  }

  .consensus,
  .key.provisional,
  .provisional span {
    background: var(--gauge);
  }
</style>
