<!-- @component An icon on a disc, beside a title and its text in a grid. A `pulsing` one draws the eye. -->
<script lang="ts">
  import type { IconName } from '../lib/icons';
  import Icon from './Icon.svelte';

  const { name, pulsing = false }: { name: IconName; pulsing?: boolean } = $props();
</script>

<span class={{ pulsing }}><Icon {name} /></span>

<style>
  span {
    display: grid;
    grid-row: span 2;
    place-items: center;
    width: 2.6rem;
    height: 2.6rem;
    border-radius: 50%;
    background: var(--accent-wash);
    color: var(--accent);
    font-size: 1.15rem;
  }

  @media (prefers-reduced-motion: no-preference) {
    .pulsing {
      animation: pulse 1.6s ease-out infinite;
    }
  }

  @keyframes pulse {
    from {
      box-shadow: 0 0 0 0 var(--accent);
    }

    to {
      box-shadow: 0 0 0 0.6rem transparent;
    }
  }
</style>
