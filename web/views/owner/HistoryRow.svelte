<script lang="ts">
  import type { HistoryEntry } from '../../../workers/types';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import DirectionMark from '../../components/DirectionMark.svelte';
  import Time from '../../components/Time.svelte';
  import TokenChips from '../../components/TokenChips.svelte';
  import { isBehind } from '../../lib/finality';
  import { counted } from '../../lib/format';
  import { DIRECTIONS, movementOf } from '../../lib/movement';
  import { links, type Viewer } from '../../lib/route';
  import { useSession } from '../../state/context';

  interface Props {
    entry: HistoryEntry;
    owner: Viewer;
    /** Its block's, where that may still be rolled back. */
    height?: number;
    rolledBack?: boolean;
  }

  const { entry, owner, height, rolledBack = false }: Props = $props();
  const session = useSession();
  const { direction, net, withdrawn } = $derived(movementOf(entry));

  const settled = $derived.by(() => {
    const { status } = session;
    if (rolledBack || !status?.tip) return '';
    if (isBehind(entry.slot, status.immutableTip)) return 'immutable';
    const place = isBehind(entry.slot, status.coreTip) ? 'behind the core tip' : 'not settled';
    const confirmations = height === undefined ? 0 : status.tip.height - height + 1;
    return confirmations > 0 ? `${counted(confirmations, 'confirmation')}, ${place}` : place;
  });
</script>

<li class={{ rolledBack }}>
  <a href={links.transaction(entry.id, owner)}>
    <DirectionMark {direction} undone={rolledBack} />
    <div class="body">
      <div class="spread">
        <span>
          <strong>{DIRECTIONS[direction]}</strong>
          {#if rolledBack}<Badge tone="warn">Rolled back</Badge>{/if}
        </span>
        <Ada lovelace={net} signed />
      </div>
      <div class="spread note">
        <span><Time time={entry.time} />{settled && ` · ${settled}`}</span>
        <code class="wide-only">{entry.id.slice(0, 8)}</code>
      </div>
      {#if withdrawn > 0n}<p class="note"><Ada lovelace={withdrawn} /> moved out of the reward account</p>{/if}
      {#if Object.keys(entry.assets).length > 0}
        <div class="cluster"><TokenChips assets={entry.assets} limit={3} signed /></div>
      {/if}
    </div>
  </a>
</li>

<style>
  li {
    border-top: 1px solid var(--line);
  }

  a {
    display: flex;
    gap: 0.8rem;
    margin-inline: -0.6rem;
    padding: 0.7rem 0.6rem;
    border-radius: 0.5rem;
    color: inherit;
    text-decoration: none;
  }

  a:hover {
    background: var(--paper);
  }

  .rolledBack :global(:is(data, data span, .chip)) {
    color: var(--muted);
    text-decoration: line-through;
  }

  .body {
    flex: 1;
    min-width: 0;
  }

  .cluster {
    gap: 0.3rem;
    margin-top: 0.35rem;
  }
</style>
