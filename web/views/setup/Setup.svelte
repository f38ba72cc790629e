<!-- @component A network, a wallet, and Start. No source is asked anything until the user has chosen the network. -->
<script lang="ts">
  import { onMount, tick, untrack } from 'svelte';
  import type { Keeping, Validation } from '../../../workers/protocol';
  import { defaultSources, lacksOf } from '../../../workers/session';
  import Choice from '../../components/Choice.svelte';
  import Notice from '../../components/Notice.svelte';
  import ProblemNotice from '../../components/ProblemNotice.svelte';
  import { DEMO } from '../../lib/demo';
  import { assembleNetwork, type PickedFiles } from '../../lib/network-files';
  import { problemOf } from '../../lib/problem';
  import { links, type Viewer } from '../../lib/route';
  import { sourceLabel } from '../../lib/source';
  import { holdsSecret, parseWatched } from '../../lib/watch';
  import { ChainSizeQuery } from '../../state/chain-size.svelte';
  import { useNetworks } from '../../state/context';
  import type { Session } from '../../state/session.svelte';
  import DemoSetup from '../demo/DemoSetup.svelte';
  import GatewayNotice from '../gateway/GatewayNotice.svelte';
  import StartChoice from '../start/StartChoice.svelte';
  import AddWallet from './AddWallet.svelte';
  import { namedNetwork, networkOptions, privateNetwork, type Chosen } from './choices';
  import Estimate from './Estimate.svelte';
  import Evicted from './Evicted.svelte';
  import NetworkFiles from './NetworkFiles.svelte';
  import SetupFrame from './SetupFrame.svelte';
  import SetupOptions from './SetupOptions.svelte';
  import SetupStep from './SetupStep.svelte';
  import type SourceFields from './SourceFields.svelte';
  import WalletChoice from './WalletChoice.svelte';

  const networks = useNetworks();
  const { finder } = networks;
  const first = !networks.profiles.some(({ store }) => store !== DEMO);
  const isNew = (name: string) => !networks.profiles.some(({ store }) => store === name);

  /** Empty until a newcomer has chosen. */
  let name = $state(first ? '' : (['preview', 'preprod', 'mainnet'].find(isNew) ?? 'private'));
  /** Whether the user has done anything, and so has chosen the network that is marked. */
  let begun = $state(false);
  let picked = $state.raw<PickedFiles>({});
  let submitted = $state(false);
  let typedIds = $state('');
  let idsProblem = $state<string>();
  let adding = $state<'create' | 'restore' | 'ledger'>();
  let sourceFields = $state<SourceFields>();
  let way = $state<'genesis' | 'snapshot'>('genesis');
  let startChoice = $state<StartChoice>();
  let demoSetup = $state<DemoSetup>();
  let startButton = $state<HTMLElement>();
  let fromFiles = $state.raw<Chosen>();
  let draft = $state.raw<Session>();

  const assembly = $derived(assembleNetwork(picked));
  const named = $derived(namedNetwork(name, finder.host));
  const chosen = $derived(name === 'private' ? fromFiles : named);
  /** The chosen network, if it is set up already. Then this form only adds sources to it. */
  const before = $derived(networks.profiles.find(({ store }) => store === chosen?.store));
  let validation = $state<Validation>('full');
  let keeping = $derived<Keeping>(name === 'private' ? 'archive' : 'wallet');
  const sources = $derived(sourceFields?.peek() ?? []);
  /** What the user must fill in is never folded away. */
  const needsSource = $derived(
    name === 'private' || before !== undefined || (finder.loaded && defaultSources(name, finder).length === 0),
  );
  let unfolded = $derived(name !== '' && needsSource);
  const lacks = $derived(lacksOf([...(before?.sources ?? []), ...sources], finder));
  const hasWallet = $derived(Boolean(draft?.wallets.list.length) || typedIds.trim() !== '');
  const choosesStart = $derived(!before && name !== '' && name !== 'demo');
  const headStart = $derived(choosesStart && way === 'snapshot');
  const query = new ChainSizeQuery(() => (begun && choosesStart ? sources : []));

  onMount(() => void finder.refresh());

  $effect(() => {
    const files = assembly;
    fromFiles = undefined;
    if (!('network' in files)) return;
    void untrack(() => privateNetwork(files.network, networks)).then(
      (made) => files === assembly && (fromFiles = made),
    );
  });

  $effect(() => {
    const network = chosen;
    if (!network) return void (draft = undefined);
    const choices = { validation: 'full', keeping: 'archive', paused: true } as const;
    const session = (draft = untrack(() => networks.draft({ ...network, ...choices, sources: [], watch: [] })));
    return () => void session.close();
  });

  $effect(() => {
    if (named && begun) return finder.keepLooking(() => untrack(() => sources.length === 0 || lacks !== null));
  });

  async function add(how: typeof adding) {
    adding = how;
    begun = true;
    await tick();
    if (!how) return startButton?.focus();
    scrollTo({ top: 0 });
    document.querySelector('main')?.focus({ preventScroll: true });
  }

  function readWatched(): Viewer[] | null {
    try {
      return before ? [] : parseWatched(typedIds, chosen?.network);
    } catch (error) {
      if (holdsSecret(typedIds)) typedIds = '';
      idsProblem = problemOf(error).message;
      return null;
    }
  }

  async function start(event: SubmitEvent) {
    event.preventDefault();
    if (name === 'demo') return demoSetup?.join();
    submitted = true;
    idsProblem = undefined;
    const [sources, watch, startFrom] = [sourceFields?.read(), readWatched(), startChoice?.read()];
    const isPrivate = name === 'private' && 'network' in assembly;
    const network = isPrivate ? await privateNetwork(assembly.network, networks) : named;
    if (!network || !sources || !watch || startFrom === null) return;
    // Without this, a browser that is short of disk may drop hours of work.
    void networks.stores.requestPersistence();
    const landing = hasWallet && !before ? links.home : links.chain;
    await networks.add({ ...network, sources, validation, keeping, watch, paused: false }, startFrom);
    if (location.hash === links.setup && !networks.problem) location.replace(landing);
    scrollTo({ top: 0 });
  }
</script>

{#if adding && draft}
  {#key draft}<AddWallet way={adding} {draft} onleave={() => add(undefined)} />{/key}
{:else}
  <Evicted />
  {#if finder.error}<ProblemNotice problem={problemOf(finder.error)} />{/if}
{/if}

<SetupFrame {first} hidden={adding !== undefined} network={name} {headStart}>
  <form onsubmit={start} onchange={() => (begun = true)} novalidate>
    <SetupStep number={1} title="Choose a network" done={chosen !== undefined}>
      <Choice options={networkOptions(finder.host)} compact bind:value={name} />
      {#if name === 'private'}<NetworkFiles bind:picked {assembly} {submitted} />{/if}
      {#if name === '' && submitted}<p class="error" role="alert">Choose a network first.</p>{/if}
      {#if before}
        <Notice tone="calm" title="{before.title} is already set up">
          <p>
            It keeps its chain data, its settings and its sources ({before.sources.map(sourceLabel).join(', ')}). Those
            that you enter here are added. To change anything else, switch to it in Settings.
          </p>
        </Notice>
      {/if}
    </SetupStep>

    {#if name === 'demo'}
      <DemoSetup bind:this={demoSetup} />
    {:else}
      {#if !before}
        <SetupStep number={2} title="Add a wallet" done={hasWallet}>
          <WalletChoice wallets={draft?.wallets.list} bind:typedIds bind:idsProblem onadd={add} />
        </SetupStep>
      {/if}

      <SetupStep number={before ? 2 : 3} title="Start">
        {#if choosesStart}<StartChoice bind:this={startChoice} bind:way {query} {validation} {keeping} />{/if}
        {#if !before}<Estimate
            {query}
            {headStart}
            {sources}
            {validation}
            {keeping}
            chosen={name !== ''}
            bind:wanted={begun}
          />{/if}
        {#if lacks}<GatewayNotice {lacks} />{/if}
        {#if name !== ''}
          <SetupOptions
            network={name}
            onlySources={before !== undefined}
            bind:unfolded
            bind:sourceFields
            bind:validation
            bind:keeping
          />
        {/if}
        {const needsWallet = $derived(chosen && !before && !hasWallet && keeping === 'wallet' && !headStart)}
        <div class="cluster start">
          <button
            class={['button', { primary: chosen && !needsWallet }]}
            disabled={networks.busy}
            bind:this={startButton}
          >
            {needsWallet ? 'Start without a wallet' : 'Start'}
          </button>
          {#if networks.session}<a class="button quiet" href={first ? links.home : links.settings}>Cancel</a>{/if}
        </div>
        {#if needsWallet}
          <p class="note">A wallet that you restore later needs the chain downloaded again for its history.</p>
        {/if}
      </SetupStep>
    {/if}
  </form>
</SetupFrame>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1.5rem;
  }

  .start .button {
    min-height: 2.9rem;
    padding-inline: 1.5rem;
  }

  .start button {
    flex: 1;
  }
</style>
