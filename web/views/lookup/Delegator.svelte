<!-- @component One of the user's accounts, on the page of a pool or, without `pool`, of a DRep. -->
<script lang="ts">
  import type { PoolRow } from '../../../workers/protocol';
  import { links } from '../../lib/route';
  import { useAccount } from '../../state/context';
  import { nameOf } from '../../state/own-accounts';
  import { Checkout } from '../send/checkout.svelte';
  import StakeReview from '../stake/StakeReview.svelte';

  const { id, pool }: { id: string; pool?: PoolRow } = $props();
  const account = useAccount();
  const checkout = new Checkout();
  const of = $derived(pool ? 'pool' : 'drep');
  const delegate = () => void checkout.review(pool ? 'Delegate your stake' : 'Delegate your vote', { [of]: id });
</script>

<li>
  <div class="spread">
    <a href={links.wallet(account.current, 'stake')}><bdi>{nameOf(account.current)}</bdi></a>
    {#if account.current.spending.stake()?.[of] !== id}
      <span class="cluster">
        <span class="note">Does not delegate to it</span>
        <button type="button" class="button small" onclick={delegate}>Delegate</button>
      </span>
    {:else}
      <span class="note">{account.current.stake?.[of] === id ? 'Delegates to it' : 'Change pending'}</span>
    {/if}
  </div>
  <StakeReview {checkout} {pool} />
</li>
