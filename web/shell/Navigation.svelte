<script lang="ts">
  import { links, type Route } from '../lib/route';

  const SECTIONS = [
    { view: 'chain', title: 'Chain' },
    { view: 'epochs', title: 'Epochs' },
    { view: 'settings', title: 'Settings' },
  ] as const;

  const { route }: { route: Route } = $props();
</script>

<nav aria-label="Sections">
  {#each SECTIONS as { view, title } (view)}
    <a href={links[view]} aria-current={route.view === view ? 'page' : undefined}>{title}</a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
  }

  a {
    padding: 0.55rem clamp(0.45rem, 2vw, 0.85rem);
    border-radius: 0.5rem;
    color: var(--muted);
    font-weight: 600;
    text-decoration: none;
  }

  a:hover,
  a[aria-current] {
    color: var(--ink);
  }

  a[aria-current] {
    background: var(--sunken);
  }
</style>
