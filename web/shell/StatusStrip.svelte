<!-- @component The network, the sync, what is pending and the age of the tip. It never scrolls away: a source can hold blocks back.
Every window has one, so the mark of a provisional store is here too. -->
<script lang="ts">
  import { reachOf, type Phase } from '../../workers/session';
  import Icon from '../components/Icon.svelte';
  import ProvisionalNote from '../components/ProvisionalNote.svelte';
  import { counted, formatDuration, formatPercent } from '../lib/format';
  import { links } from '../lib/route';
  import { now } from '../state/clock';
  import { useNetworks } from '../state/context';
  import type { Session } from '../state/session.svelte';
  import { lacksIn } from '../views/gateway/lacks';

  const PHASES: Record<Phase, string> = {
    opening: 'Opening',
    unopened: 'Not open',
    connecting: 'Connecting',
    syncing: 'Syncing',
    raising: 'Raising to full',
    mending: 'Checking the store',
    stopping: 'Stopping',
    paused: 'Paused',
    done: 'Synced with sources',
    unreachable: 'Offline',
    refused: 'Block refused',
    failed: 'Sync failed',
  };

  const { session }: { session: Session } = $props();
  const networks = useNetworks();
  const { phase } = $derived(session);
  /** The store is then level only with the archives, which says nothing of the tip. */
  const lostGateway = $derived(phase === 'done' && lacksIn(networks, session)?.lost);
  const fraction = $derived(session.mend.progress ? reachOf(session.mend.progress).fraction : session.syncFraction);
  const tipTime = $derived(session.status?.tipTime ?? null);
  const stale = $derived(session.warning('staleTip') !== undefined);
  const setAside = $derived(session.sync.sources.filter(({ state }) => state === 'setAside').length);
  const { pending } = $derived(session.wallets);
  const { provisional, importing } = $derived(session);
  const label = $derived.by(() => {
    if (importing && session.sync.needsFiles) return 'Needs the snapshot';
    if (importing && phase === 'syncing') return 'Reading the snapshot';
    return lostGateway ? 'Gateway lost' : PHASES[phase];
  });
  /** A narrow strip has room for one line, and the mark then says more than the phase does. */
  const yieldsToMark = $derived(provisional !== null && label === PHASES.done);
  const alarm = $derived(phase === 'unopened' || phase === 'refused' || phase === 'failed');
</script>

<aside aria-label="Sync">
  <div class="page spread">
    <a href={links.chain}>
      <span
        class={[
          'lamp',
          { lit: phase === 'done' && !stale && !lostGateway && !provisional, working: session.working, alarm },
        ]}
      ></span>
      <strong>{session.profile.title}</strong>
      <span role="status" class={{ 'wide-only': yieldsToMark }}>{label}</span>
      {#if fraction !== null}{formatPercent(fraction)}{/if}
      {#if setAside > 0 && !alarm}<span class="stale wide-only">{counted(setAside, 'source')} set aside</span>{/if}
    </a>
    {#if provisional}
      <a class="stale" href={links.chain}>
        <strong>Provisional</strong>
        <span class="wide-only">
          proof {session.profile.proofPaused ? 'paused at' : 'at'}
          {formatPercent(session.proofFraction)}
        </span>
      </a>
    {/if}
    {#if session.rescan.running}
      {const { progress } = $derived(session.rescan)}
      <span class="age">Rescanning {progress?.totalBytes ? formatPercent(reachOf(progress).fraction) : ''}</span>
    {/if}
    {#if pending[0]}
      <a class="stale" href={links.wallet(pending[0].account, 'send')}>
        <Icon name="out" />{counted(pending.length, 'transaction')} pending
      </a>
    {/if}
    {#if tipTime !== null}
      <span class={['age', { stale }]}>
        <Icon name={stale ? 'warning' : 'clock'} />
        <span>
          Tip {formatDuration((now() - tipTime) / 1000)} old{#if stale}<span class="wide-only">
              : anything newer is missing
            </span>{/if}
        </span>
      </span>
    {:else if phase !== 'opening' && phase !== 'unopened'}
      <span>No blocks yet</span>
    {/if}
  </div>
  {#if fraction !== null}<div class="progress" style:width="{fraction * 100}%"></div>{/if}
</aside>
<ProvisionalNote band />

<style>
  aside {
    position: sticky;
    z-index: 1;
    top: 0;
    background: var(--slate);
    color: var(--on-slate);
    font-size: 0.875rem;
  }

  .spread {
    row-gap: 0;
  }

  a,
  .age {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.45rem;
    align-items: center;
    min-height: 2.4rem;
  }

  a {
    color: inherit;
    outline-color: currentColor;
    outline-offset: -2px;
    text-decoration: none;
  }

  .stale {
    color: #f5d184;
  }

  .lamp {
    width: 0.55rem;
    height: 0.55rem;
    border-radius: 50%;
    background: #a9b6bb;
  }

  .lit {
    background: #86cc9d;
  }

  .alarm {
    background: #ff8f84;
  }

  .working {
    background: #eda06c;
  }

  .progress {
    position: absolute;
    bottom: 0;
    height: 3px;
    background: #eda06c;
  }
</style>
