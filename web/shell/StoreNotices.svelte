<!-- @component What bears on every screen: trouble with the store or a wallet, a snapshot's import and verdict, a chain that is too sparse, a switch of fork. -->
<script lang="ts">
  import Notice from '../components/Notice.svelte';
  import { formatInteger } from '../../workers/wallet';
  import { counted } from '../lib/format';
  import { links, type Route } from '../lib/route';
  import { useNetworks, useSession } from '../state/context';
  import Import from '../views/start/Import.svelte';
  import Verdict from '../views/start/Verdict.svelte';
  import DamagedRecords from '../views/wallets/DamagedRecords.svelte';
  import SlowOpening from './SlowOpening.svelte';
  import TroubleNotice from './TroubleNotice.svelte';

  const { view }: { view: Route['view'] } = $props();
  const onStorageScreen = $derived(view === 'storage');
  const networks = useNetworks();
  const session = useSession();
  const { trouble, rollback } = $derived(session);
  const lowDensity = $derived(session.working ? undefined : session.warning('lowDensity'));
</script>

{#if networks.removed}
  <div role="status">
    <Notice tone="warn" title="This tab is now on {session.profile.title}">
      <p>Another tab has removed {networks.removed}. The balances here are those on {session.profile.title}.</p>
      {#snippet actions()}
        <button type="button" class="button" onclick={() => networks.dismissRemoved()}>Dismiss</button>
      {/snippet}
    </Notice>
  </div>
{/if}

{#if session.opening}<SlowOpening />{/if}

{#if trouble}
  <TroubleNotice problem={trouble} {onStorageScreen} />
{:else if session.phase === 'unopened'}
  <Notice tone="bad" title="The chain data did not open">
    <p>{session.problem?.message}</p>
    {#snippet actions()}
      <button type="button" class="button" onclick={() => networks.load()}>Try again</button>
      {#if !onStorageScreen}<a class="button" href={links.storage}>See the storage</a>{/if}
    {/snippet}
  </Notice>
{/if}

<!-- The chain's screen has it below its heading. -->
{#if session.importing && view !== 'chain'}<Import saved={session.importing} />{/if}
<Verdict />

{#if session.wallets.problem && !session.wallets.problem.trouble}
  <Notice tone="bad" title="A wallet could not be brought up to date">
    <p>{session.wallets.problem.message}</p>
    {#snippet actions()}<a class="button" href={links.wallets}>Check the wallets</a>{/snippet}
  </Notice>
{/if}

<DamagedRecords />

{#if lowDensity}
  <Notice tone="warn" title="This chain has too few blocks">
    <p>{lowDensity}</p>
    {#snippet actions()}<a class="button" href={links.settings}>Change the sources</a>{/snippet}
  </Notice>
{/if}

{#if rollback}
  <div role="status">
    <Notice tone="calm" title="The chain switched to another fork">
      <p>
        A better chain replaced {counted(rollback.blocks, 'block')}
        {rollback.toSlot === null ? 'from the start' : `after slot ${formatInteger(rollback.toSlot)}`}. Balances follow
        the new one, and a history marks any payment that was rolled back.
      </p>
      {#snippet actions()}
        <button type="button" class="button" onclick={() => session.dismissRollback()}>Dismiss</button>
      {/snippet}
    </Notice>
  </div>
{/if}
