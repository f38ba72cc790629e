<!-- @component How the proof of a snapshot has ended. It stays on every screen until the user dismisses it. -->
<script lang="ts">
  import { voucherOf } from '../../../workers/client';
  import Notice from '../../components/Notice.svelte';
  import { sentence } from '../../lib/problem';
  import { links } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { prefer, preferences } from '../../state/preferences';
  import { saveReport } from './report';

  const session = useSession();
  const { status, profile } = $derived(session);
  const isDismissed = $derived(preferences().dismissedVerdicts.includes(profile.store));

  function setDismissed(dismissed: boolean) {
    prefer(({ dismissedVerdicts }) => ({
      dismissedVerdicts: [
        ...dismissedVerdicts.filter((store) => store !== profile.store),
        ...(dismissed ? [profile.store] : []),
      ],
    }));
  }

  // A network that begins at a snapshot once more gets a verdict of its own.
  $effect(() => {
    if (isDismissed && (session.provisional || session.importing)) setDismissed(false);
  });
</script>

{#snippet dismiss()}
  <button type="button" class="button" onclick={() => setDismissed(true)}>Dismiss</button>
{/snippet}

{#if status?.start?.state === 'proven' && !isDismissed}
  <div role="status">
    <Notice tone="calm" title="The snapshot is proven" actions={dismiss}>
      <p>This device has replayed the chain and reached the same ledger. Nothing rests on the snapshot any more.</p>
    </Notice>
  </div>
{:else if status?.start?.state === 'disproven' && !isDismissed}
  <Notice tone="bad" title="The snapshot was false">
    <p>{sentence(status.start.report?.summary ?? 'It differs from the chain')}</p>
    <p>
      It was taken on the word of <bdi>{voucherOf(status.start)}</bdi>, and Perdix has dropped it. Your wallets, labels
      and pending payments stay. Balances are now those of the chain proven so far, so check again any payment that you
      took as received.
    </p>
    {#snippet actions()}
      <button type="button" class="button" onclick={() => saveReport(status)}>Save report</button>
      <a class="button" href={links.chain}>See what differed</a>
      {@render dismiss()}
    {/snippet}
  </Notice>
{/if}
