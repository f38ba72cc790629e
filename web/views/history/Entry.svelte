<!-- @component A row of any history. `label` is drawn by whoever can change it, and `actions` go below the row. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import {
    earnedEpoch,
    namedFigures,
    phrasesOf,
    titleOf,
    TOKENS_IN_A_ROW,
    type Movement,
  } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import DirectionMark from '../../components/DirectionMark.svelte';
  import Time from '../../components/Time.svelte';
  import TokenChips from '../../components/TokenChips.svelte';
  import { settlement } from '../../lib/finality';
  import { links, type Viewer } from '../../lib/route';
  import { useSession } from '../../state/context';
  import Message from './Message.svelte';

  interface Props {
    movement: Movement;
    viewer: Viewer;
    rolledBack?: boolean;
    label?: Snippet;
    actions?: Snippet;
  }

  const { movement, viewer, rolledBack = false, label, actions }: Props = $props();
  const session = useSession();
  const { id, kind, time, net, assets, transaction, credit, epoch = 0 } = $derived(movement);
  const href = $derived(
    credit || kind === 'opening' || id === 'reclaimed'
      ? links.epoch(earnedEpoch(movement) ?? epoch)
      : links.transaction(id, viewer),
  );
  const settled = $derived(transaction && session.status && settlement(transaction, session.status));
  const phrases = $derived(phrasesOf(movement, session.wallets.names, session.wallets.contacts));
  const figures = $derived(namedFigures(movement));
</script>

<li class={{ rolledBack, labelled: label }}>
  <a {href}>
    <DirectionMark {kind} undone={rolledBack} />
    <div class="body">
      <div class="spread head">
        <span>
          <strong>{titleOf(movement)}</strong>
          {#if rolledBack}<Badge tone="warn">Rolled back</Badge>{/if}
        </span>
        <Ada lovelace={net} signed />
      </div>
      {#if phrases.length > 0}<p class="phrases">{phrases.join(' · ')}</p>{/if}
      <div class="spread note">
        <span>
          <Time {time} />{#if settled}&nbsp;· <span class="settled">{settled}</span>{/if}
        </span>
        <span class="figures">
          {#each figures as [name, lovelace] (name)}<span>{name} <Ada {lovelace} /></span>{/each}
        </span>
      </div>
      {#if Object.keys(assets).length > 0}<div class="cluster">
          <TokenChips {assets} limit={TOKENS_IN_A_ROW} signed />
        </div>{/if}
    </div>
  </a>
  {#if transaction?.message?.length}<div class="below"><Message lines={transaction.message} brief /></div>{/if}
  {@render label?.()}
  {#if actions}<div class="below">{@render actions()}</div>{/if}
</li>

<style>
  li {
    --indent: calc(2.25em + 0.8rem);

    position: relative;
    border-top: 1px solid var(--line);
  }

  a {
    display: flex;
    gap: 0.8rem;
    margin-inline: -0.6rem;
    padding: 0.7rem 0.6rem;
    border-radius: 0.5rem;
    color: inherit;
    text-decoration: none;
  }

  a:hover {
    background: var(--paper);
  }

  /* Room for the label's button. */
  .labelled > a {
    margin-right: 1.9rem;
  }

  .rolledBack :global(:is(data, data span, .chip)) {
    color: var(--muted);
    text-decoration: line-through;
  }

  .body {
    flex: 1;
    min-width: 0;
  }

  .head > :global(data) {
    margin-left: auto;
  }

  .settled {
    display: inline-block;
  }

  .phrases {
    font-size: 0.875rem;
  }

  .figures {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.8rem;
  }

  .figures :global(data) {
    font-weight: normal;
  }

  .cluster {
    gap: 0.3rem;
    margin-top: 0.35rem;
  }

  .below {
    margin: -0.2rem 0 0.7rem var(--indent);
  }
</style>
