<script lang="ts">
  import type { Direction } from '../lib/movement';
  import Icon, { type IconName } from './Icon.svelte';

  const ICONS: Record<Direction, IconName> = {
    received: 'in',
    sent: 'out',
    both: 'swap',
    withdrawal: 'down',
    own: 'swap',
    deposit: 'out',
    refund: 'in',
    collateralLost: 'warning',
    collateralReturned: 'in',
    none: 'dash',
  };

  const { direction, undone = false }: { direction: Direction; undone?: boolean } = $props();
  const icon = $derived(undone ? 'undo' : ICONS[direction]);
</script>

<span class={{ good: icon === 'in', bad: icon === 'warning' }}>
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
