<script lang="ts">
  import type { Snippet } from 'svelte';
  import { links } from '../lib/route';

  const { children }: { children?: Snippet } = $props();
</script>

<header class="page">
  <a href={links.home}><img src="{import.meta.env.BASE_URL}icon.svg" alt="" width="36" height="36" />Perdix</a>
  {@render children?.()}
</header>

<style>
  header {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem clamp(1rem, 3vw, 2rem);
    align-items: center;
    justify-content: space-between;
    min-height: 4.5rem;
    padding-block: 0.6rem;
  }

  a {
    display: flex;
    gap: 0.55rem;
    align-items: center;
    color: inherit;
    font: 600 1.45rem var(--serif);
    letter-spacing: -0.01em;
    text-decoration: none;
  }
</style>
