<!-- @component Links to the parts of one screen. On a phone they wrap into a grid. -->
<script lang="ts">
  import type { IconName } from '../lib/icons';
  import Icon from './Icon.svelte';

  interface Props {
    label: string;
    tabs: { title: string; icon: IconName; href: string; current: boolean }[];
  }

  const { label, tabs }: Props = $props();
</script>

<nav aria-label={label}>
  {#each tabs as { title, icon, href, current } (href)}
    <a {href} aria-current={current ? 'page' : undefined}><Icon name={icon} />{title}</a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    border-bottom: 1px solid var(--line);
  }

  a {
    display: flex;
    gap: 0.4rem;
    align-items: center;
    margin-bottom: -1px;
    padding: 0.65rem clamp(0.5rem, 1.5vw, 1rem);
    border-bottom: 2px solid transparent;
    outline-offset: -2px;
    color: var(--muted);
    font-weight: 600;
    text-decoration: none;
  }

  a:hover {
    color: var(--ink);
  }

  a[aria-current] {
    border-color: var(--accent);
    color: var(--accent);
  }

  @media (max-width: 56rem) {
    nav {
      display: grid;
      grid-template-columns: repeat(4, minmax(0, 1fr));
      padding: 0.25rem;
      border: 1px solid var(--line);
      border-radius: var(--radius);
      background: var(--surface);
    }

    nav:has(> :nth-child(9)) {
      grid-template-columns: repeat(5, minmax(0, 1fr));
    }

    a {
      flex-direction: column;
      gap: 0.1rem;
      margin: 0;
      padding: 0.5rem 0 0.35rem;
      border: 0;
      border-radius: 0.5rem;
      font-size: 0.8125rem;
    }

    a > :global(svg) {
      font-size: 1rem;
    }

    a[aria-current] {
      background: var(--accent-wash);
    }
  }
</style>
