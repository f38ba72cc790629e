<script lang="ts">
  import type { RowKind } from '../../workers/wallet';
  import type { IconName } from '../lib/icons';
  import Icon from './Icon.svelte';

  const ICONS: Record<RowKind, IconName> = {
    received: 'in',
    sent: 'out',
    traded: 'swap',
    reward: 'star',
    withdrawal: 'down',
    own: 'wallet',
    deposit: 'lock',
    refund: 'unlock',
    collateralLost: 'warning',
    delegation: 'stake',
    vote: 'ballot',
    drepUpdate: 'pencil',
    mint: 'token',
    burn: 'flame',
    opening: 'plus',
  };

  const { kind, undone = false }: { kind?: RowKind; undone?: boolean } = $props();
  const icon = $derived(undone ? 'undo' : kind ? ICONS[kind] : 'dash');
</script>

<span class={{ good: icon === 'in' || icon === 'star', bad: icon === 'warning' }}>
  <Icon name={icon} />
</span>

<style>
  span {
    display: grid;
    flex: none;
    place-items: center;
    width: 2.25em;
    height: 2.25em;
    border-radius: 50%;
    background: var(--sunken);
  }

  .good {
    background: var(--good-wash);
    color: var(--good);
  }

  .bad {
    background: var(--bad-wash);
    color: var(--bad);
  }
</style>
