<!-- @component The frame of the popup and the prompts. Its children are shown once there is a network and a wallet. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Empty from '../../components/Empty.svelte';
  import Loading from '../../components/Loading.svelte';
  import Notice from '../../components/Notice.svelte';
  import ProblemNotice from '../../components/ProblemNotice.svelte';
  import { links } from '../../lib/route';
  import StatusStrip from '../../shell/StatusStrip.svelte';
  import { provideNetworks } from '../../state/context';
  import type { Networks } from '../../state/networks.svelte';
  import { lacksIn } from '../../views/gateway/lacks';
  import MissingGateway from '../../views/gateway/MissingGateway.svelte';
  import Verdict from '../../views/start/Verdict.svelte';
  import { lagOf } from '../lag';
  import SessionScope from './SessionScope.svelte';

  const { networks, aside, children }: { networks: Networks; aside?: Snippet; children: Snippet } = $props();
  // svelte-ignore state_referenced_locally
  provideNetworks(networks);

  const session = $derived(networks.session);
  const problem = $derived(networks.problem ?? session?.problem ?? session?.trouble ?? session?.wallets.problem);
  /** Each window joins the sync afresh, and must not warn for that moment. */
  const joining = $derived(session?.phase === 'opening' || session?.phase === 'connecting');
  const lag = $derived(session && (!joining || session.warning('staleTip')) ? lagOf(session) : undefined);
  /** Where a missing gateway is named, it also explains an old tip. */
  const isExplained = $derived(
    session && !lag?.unfinished && session.warning('staleTip') && lacksIn(networks, session)?.tip,
  );
</script>

{#snippet lacking(title: string, href: string)}
  <h1 class="spoken">Perdix</h1>
  <Empty icon="wallet" {title}>
    Perdix checks the chain on this device, and keeps your keys here too.
    {#snippet actions()}<a class="button primary" {href}>Set up Perdix</a>{/snippet}
  </Empty>
{/snippet}

<header class="page spread">
  <span class="brand"><img src="icon.svg" alt="" width="28" height="28" />Perdix</span>
  {@render aside?.()}
</header>
{#if session}<StatusStrip {session} />{/if}

<main class="page stack">
  {#if problem}<ProblemNotice {problem} />{/if}
  {#if session && session.wallets.list.length > 0}
    {#if lag && !isExplained}
      <Notice tone="warn" title="What you see may be out of date">
        <p>{lag.message} {lag.unfinished ? 'Sites are told no balance until it has caught up.' : ''}</p>
      </Notice>
    {/if}
    {#key session}<SessionScope {session}><Verdict /><MissingGateway />{@render children()}</SessionScope>{/key}
  {:else if session?.wallets.loaded}
    {@render lacking('No wallet yet', links.wallets)}
  {:else if networks.loaded && !session}
    {@render lacking('No network yet', links.setup)}
  {:else if !problem}
    <Loading text="Starting…" />
  {/if}
</main>

<style>
  header {
    min-height: 3.25rem;
  }

  .brand {
    display: flex;
    gap: 0.5rem;
    align-items: center;
    font: 600 1.2rem var(--serif);
  }

  main {
    padding-block: var(--gap);
  }
</style>
