<script lang="ts">
  import { links, type Route } from '../lib/route';

  const SECTIONS = [
    { view: 'wallets', title: 'Wallets' },
    { view: 'sites', title: 'Sites' },
    { view: 'chain', title: 'Chain' },
    { view: 'epochs', title: 'Epochs' },
    { view: 'storage', title: 'Storage' },
    { view: 'settings', title: 'Settings' },
  ] as const;

  const ABOUT_WALLETS: Route['view'][] = [
    'home',
    'wallet',
    'create',
    'restore',
    'ledger',
    'sweep',
    'watch',
    'backup',
    'contacts',
  ];

  const { route, withSites }: { route: Route; withSites: boolean } = $props();
  const sections = $derived(SECTIONS.filter(({ view }) => withSites || view !== 'sites'));
  const current = $derived(ABOUT_WALLETS.includes(route.view) ? 'wallets' : route.view);
</script>

<nav aria-label="Sections">
  {#each sections as { view, title } (view)}
    <a href={links[view]} aria-current={current === view ? 'page' : undefined}>{title}</a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-wrap: wrap;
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

  @media (max-width: 58rem) {
    nav {
      flex-basis: 100%;
    }
  }

  @media (max-width: 30rem) {
    nav {
      justify-content: space-between;
      font-size: 0.875rem;
    }

    a {
      padding-inline: 0.4rem;
    }
  }
</style>
