<!-- @component One transaction of several. Its summary says what the sum of them all would hide. -->
<script lang="ts">
  import type { TransactionReview } from '../../../workers/dapp';
  import Ada from '../../components/Ada.svelte';
  import { counted } from '../../lib/format';
  import Consequences from './Consequences.svelte';
  import Terms from './Terms.svelte';

  const { review, title }: { review: TransactionReview; title: string } = $props();
  const { change, collateral, certificates, votes, proposals, withdrawn, check } = $derived(review);
  const deeds = $derived([
    ...new Set(certificates.map(({ action }) => action)),
    ...(votes.length > 0 ? [counted(votes.length, 'vote')] : []),
    ...(proposals.length > 0 ? [counted(proposals.length, 'proposal')] : []),
    ...(withdrawn === '0' ? [] : ['Withdraws your rewards']),
    ...(Object.keys(check.mint).length > 0 ? ['Mints or burns'] : []),
    ...(Object.keys(change?.assets ?? {}).length > 0 ? ['Moves your tokens'] : []),
    ...(collateral?.lovelace === '0' ? [] : ['Puts up collateral']),
  ]);
  let open = $state(false);
</script>

<details bind:open>
  <summary>
    {title}
    <span class="net">
      {#if change}<Ada lovelace={change.net} signed />{:else}Unknown{/if}
    </span>
    {#if deeds.length > 0}<span class="note">{deeds.join(' · ')}</span>{/if}
  </summary>
  {#if open}<div class="stack"><Consequences {review} /><Terms {review} /></div>{/if}
</details>

<style>
  summary {
    padding: 0.7rem 0.9rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  /* The line shows which cards belong to this transaction. */
  .stack {
    padding-left: 0.6rem;
    border-left: 3px solid var(--gauge);
  }

  .net {
    float: right;
    color: var(--ink);
  }

  .note {
    display: block;
    font-weight: normal;
  }
</style>
