<script lang="ts">
  import type { Component } from 'svelte';
  import { holdWakeLock, setSettingsAside } from '../workers/platform/browser';
  import { hasLongWork } from '../workers/session';
  import Loading from './components/Loading.svelte';
  import Notice from './components/Notice.svelte';
  import ProblemNotice from './components/ProblemNotice.svelte';
  import { DEMO } from './lib/demo';
  import { sweepDownloads } from './lib/download';
  import type { OfflineCopy } from './offline/copy.svelte';
  import Masthead from './shell/Masthead.svelte';
  import Navigation from './shell/Navigation.svelte';
  import Screen from './shell/Screen.svelte';
  import SearchBox from './shell/SearchBox.svelte';
  import StatusStrip from './shell/StatusStrip.svelte';
  import { provideNetworks } from './state/context';
  import type { Networks } from './state/networks.svelte';
  import { Router } from './state/router.svelte';
  import DemoBanner from './views/demo/DemoBanner.svelte';
  import Setup from './views/setup/Setup.svelte';
  import Backup from './views/wallets/backup/Backup.svelte';

  /** The web page has an `offline` copy, and the extension a screen of connected `Sites`. */
  const { networks, offline, Sites }: { networks: Networks; offline?: OfflineCopy; Sites?: Component } = $props();
  // svelte-ignore state_referenced_locally
  provideNetworks(networks);

  const router = new Router();
  const session = $derived(networks.session);
  /** Work at the tip is over before it shows as progress, so this is true only for long jobs. */
  const hasLongJob = $derived(
    Boolean(session && (hasLongWork(session.sync) || session.mend.running || session.rescan.running)),
  );
  let main: HTMLElement;

  sweepDownloads();

  $effect(() => {
    if (hasLongJob) return holdWakeLock();
  });

  /** A screen reader starts at the new view, as it would on a new page. A tab or a pager keeps the focus. */
  function follow() {
    const before = router.screen;
    router.follow();
    if (router.screen !== before || !document.activeElement?.closest('nav')) main.focus({ preventScroll: true });
  }
</script>

<svelte:window onhashchange={follow} />

<Masthead>
  {#if session}
    <SearchBox route={router.route} />
    <Navigation route={router.route} withSites={Sites !== undefined} />
  {/if}
</Masthead>
{#if session}<StatusStrip {session} />{/if}
{#if session?.profile.store === DEMO}<DemoBanner {session} hidden={router.route.view === 'setup'} />{/if}

<main class="page stack" tabindex="-1" bind:this={main}>
  {#if offline?.hasUpdate}
    <Notice tone="calm" title="A new version of Perdix is ready">
      <p>Your chain data stays, and a sync goes on from where it was.</p>
      {#snippet actions()}
        <button type="button" class="button" onclick={() => offline.applyUpdate()}>Reload to use it</button>
      {/snippet}
    </Notice>
  {/if}
  {#if networks.problem?.code === 'damagedRecord' && !networks.loaded}
    <Notice tone="bad" title="The settings cannot be read">
      <p>{networks.problem.message}</p>
      {#snippet actions()}
        <button type="button" class="button" onclick={() => setSettingsAside().finally(() => networks.load())}>
          Set the networks up again
        </button>
      {/snippet}
    </Notice>
  {:else if networks.problem}
    <ProblemNotice problem={networks.problem} />
  {/if}

  {#if session && router.route.view !== 'setup'}
    {#key session}
      {#key router.screen}<Screen {session} route={router.route} {Sites} />{/key}
    {/key}
  {:else if networks.loaded && router.route.view === 'backup'}
    <Backup />
  {:else if networks.loaded}
    <Setup />
  {:else if !networks.problem}
    <Loading text="Starting…" />
  {/if}
</main>

<footer class="page note spread">
  <span>
    {session?.provisional ? 'Everything after the snapshot' : 'Everything here'} is worked out on this device.
    <a href="THIRD-PARTY-NOTICES.txt">Licences</a>
  </span>
  {#if offline?.ready}<span>Ready to work offline</span>{/if}
</footer>

<style>
  main {
    min-height: calc(100dvh - 12rem);
    padding-top: var(--inset);
  }

  footer {
    padding-block: 2rem 1.5rem;
  }
</style>
