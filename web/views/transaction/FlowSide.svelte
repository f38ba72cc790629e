<!-- @component One side of a transaction's graph. Its nodes are equally tall, so each ribbon knows where to start. -->
<script lang="ts">
  import Ada from '../../components/Ada.svelte';
  import { share } from '../../lib/amounts';
  import type { FlowNode } from '../../lib/flow';
  import { counted } from '../../lib/format';

  const { nodes, largest, side }: { nodes: FlowNode[]; largest: bigint; side: 'sources' | 'sinks' } = $props();

  function ribbon(index: number): string {
    const y = ((index + 0.5) / nodes.length) * 100;
    return `M0 ${y}C55 ${y} 45 50 100 50`;
  }
</script>

<div class="side {side}">
  <ul aria-label={side === 'sources' ? 'It came from' : 'It went to'}>
    {#each nodes as { title, note, lovelace, tokens, role, href }, index (index)}
      <li class={role}>
        <svelte:element this={href ? 'a' : 'div'} class="node" {href}>
          <span class="spread">
            {#if lovelace === null}<span class="muted">Amount not known</span>{:else}<Ada {lovelace} />{/if}
            {#if role === 'own'}<span class="mark">This owner</span>{/if}
          </span>
          <span class="spread note">
            <span>{title}{tokens > 0 ? ` · ${counted(tokens, 'token')}` : ''}</span>
            <span class="where">{note}</span>
          </span>
        </svelte:element>
      </li>
    {/each}
  </ul>
  <div class="ribbons">
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
      {#each nodes as { lovelace, role }, index (index)}
        <path class={role} d={ribbon(index)} stroke-width={2 + 20 * share(lovelace ?? 0n, largest)} />
      {/each}
    </svg>
  </div>
</div>

<style>
  .side {
    display: flex;
  }

  .sinks {
    flex-direction: row-reverse;
  }

  ul {
    display: grid;
    flex: 1;
    grid-auto-rows: 1fr;
    grid-template-columns: minmax(0, 1fr);
    min-width: 0;
  }

  li {
    position: relative;
    display: grid;
    padding-block: 0.2rem;
  }

  .node {
    display: grid;
    align-content: center;
    padding: 0.45rem 0.7rem;
    border: 1px solid var(--outline);
    border-radius: 0.5rem;
    color: inherit;
    text-decoration: none;
  }

  .spread {
    gap: 0 0.6rem;
  }

  .own .node {
    border-color: var(--good);
    background: var(--good-wash);
  }

  .ledger .node {
    border-style: dashed;
  }

  a.node:hover {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }

  a .where {
    color: var(--accent);
  }

  .mark {
    color: var(--good);
    font-size: 0.8125rem;
    font-weight: 600;
  }

  .ribbons {
    position: relative;
    flex: 0 0 26%;
  }

  svg {
    position: absolute;
    width: 100%;
    height: 100%;
  }

  .sinks svg {
    scale: -1 1;
  }

  path {
    fill: none;
    opacity: 0.4;
    stroke: var(--gauge);
    vector-effect: non-scaling-stroke;
  }

  path.own {
    stroke: var(--good);
  }

  /* A trunk down the left edge, with a branch to each node. */
  @media (max-width: 48rem) {
    .ribbons {
      display: none;
    }

    li {
      padding-left: 1.5rem;
    }

    li::before,
    li::after {
      position: absolute;
      left: 0.5rem;
      content: '';
    }

    li::before {
      inset-block: 0;
      border-left: 2px solid var(--gauge);
    }

    li::after {
      top: calc(50% - 1px);
      width: 1rem;
      border-top: 2px solid var(--gauge);
    }

    .sources li:first-child::before {
      top: 50%;
    }

    .sinks li:last-child::before {
      bottom: 50%;
    }
  }
</style>
