<!-- @component The review of a delegation, a withdrawal or a deregistration. `pool` is the one that it delegates to. -->
<script lang="ts">
  import type { PoolRow } from '../../../workers/protocol';
  import Notice from '../../components/Notice.svelte';
  import { namesakeFlaws } from '../../lib/namesakes';
  import { useWallets } from '../../state/context';
  import type { Checkout } from '../send/checkout.svelte';
  import Review from '../send/Review.svelte';
  import DraftProblem from './DraftProblem.svelte';
  import Flaws from './Flaws.svelte';
  import { flawsOf } from './pool-list';

  const { checkout, pool }: { checkout: Checkout; pool: PoolRow | undefined } = $props();
  const wallets = useWallets();
</script>

<DraftProblem {checkout} />

<Review {checkout}>
  {#snippet about({ intent, draft })}
    {#if intent.pool}
      <p>
        The pool cannot touch your ada, and you can spend your balance at any time. This pool’s first reward comes at
        the start of the fourth epoch from now.
      </p>
      <Flaws flaws={[...namesakeFlaws(wallets.names.pool(intent.pool)), ...(pool ? flawsOf(pool) : [])]} />
    {:else if intent.drep}
      <p>This says how your stake counts in votes. The DRep cannot touch your ada, and your pool stays as it is.</p>
      <Flaws flaws={namesakeFlaws(wallets.names.drep(intent.drep))} />
    {:else if intent.deregister}
      <Notice tone="warn" title="This ends your delegation">
        <p>The rewards of the last two epochs have not been paid yet, and are lost. You can delegate again later.</p>
      </Notice>
    {:else}
      <p>Your rewards become spendable. They already count in your total and your stake, so there is no hurry.</p>
    {/if}
    {#if draft.deposit !== '0'}
      <p>A first delegation registers your stake key, which takes a deposit. You get it back when you deregister.</p>
    {/if}
  {/snippet}
</Review>
