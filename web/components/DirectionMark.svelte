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

  const { direction }: { direction: Direction } = $props();
</script>

<span class={{ good: ICONS[direction] === 'in', bad: direction === 'collateralLost' }}>
  <Icon name={ICONS[direction]} />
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
