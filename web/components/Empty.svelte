<!-- @component In place of a list with nothing in it: what is not there, why, and what to do about it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { IconName } from '../lib/icons';
  import Icon from './Icon.svelte';

  interface Props {
    icon: IconName;
    title: string;
    actions?: Snippet;
    children?: Snippet;
  }

  const { icon, title, actions, children }: Props = $props();
</script>

<div class="empty">
  <span><Icon name={icon} /></span>
  <strong>{title}</strong>
  {#if children}<p class="muted">{@render children()}</p>{/if}
  {#if actions}<div class="cluster">{@render actions()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    gap: 0.3rem;
    justify-items: center;
    padding-block: 1.75rem;
    text-align: center;
  }

  span {
    display: grid;
    place-items: center;
    width: 3rem;
    height: 3rem;
    margin-bottom: 0.4rem;
    border-radius: 50%;
    background: var(--sunken);
    color: var(--muted);
    font-size: 1.2rem;
  }

  p {
    max-width: 28rem;
    text-wrap: pretty;
  }

  .cluster {
    justify-content: center;
    margin-top: 0.6rem;
  }
</style>
