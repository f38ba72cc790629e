<script lang="ts">
  import type { Network } from '../../../workers/client-api';
  import type { Validation } from '../../../workers/types';
  import Card from '../../components/Card.svelte';
  import Choice from '../../components/Choice.svelte';
  import Heading from '../../components/Heading.svelte';
  import Trust from '../../components/Trust.svelte';
  import { assembleNetwork, type PickedFiles } from '../../lib/network-files';
  import { links } from '../../lib/route';
  import { LEVELS, NETWORKS } from '../../lib/wording';
  import { useNetworks } from '../../state/context';
  import { storeName } from '../../state/settings';
  import NetworkFiles from './NetworkFiles.svelte';
  import SourceField from './SourceField.svelte';

  const networks = useNetworks();
  const first = networks.profiles.length === 0;

  let name = $state<keyof typeof NETWORKS>('preview');
  let picked = $state.raw<PickedFiles>({});
  let validation = $state<Validation>('full');
  let submitted = $state(false);
  let sourceField: SourceField;
  const assembly = $derived(assembleNetwork(picked));

  async function titleOf(network: Network): Promise<string> {
    if ('name' in network) return NETWORKS[network.name].title;
    const store = await storeName(network);
    const others = networks.profiles.filter((profile) => 'config' in profile.network && profile.store !== store);
    let number = 1;
    const title = () => (number === 1 ? 'Private' : `Private ${number}`);
    while (others.some((profile) => profile.title === title())) number++;
    return title();
  }

  async function start(event: SubmitEvent) {
    event.preventDefault();
    submitted = true;
    const network = name !== 'private' ? { name } : 'network' in assembly ? assembly.network : null;
    const source = sourceField.read();
    if (!network || !source) return;
    // Without this, a browser that is short of disk may drop hours of work.
    void navigator.storage.persist();
    const [store, title] = [await storeName(network), await titleOf(network)];
    if (location.hash === links.setup) location.replace(links.chain);
    await networks.add({ store, title, network, source, validation, paused: false });
    scrollTo({ top: 0 });
  }
</script>

<div class="setup">
  <div class="welcome">
    <Heading title={first ? 'Cardano, checked by you' : 'Add a network'}>
      <p class="lead">
        Perdix fetches the chain from any mirror and checks it here, in your browser. Then you can look up any address,
        even offline, without taking a server’s word for it.
      </p>
    </Heading>
  </div>

  <div class="form">
    <Card>
      <form onsubmit={start} novalidate>
        <fieldset>
          <legend><h2>Network</h2></legend>
          <Choice options={NETWORKS} bind:value={name} />
          {#if name === 'private'}<NetworkFiles bind:picked {assembly} {submitted} />{/if}
        </fieldset>
        <fieldset>
          <legend><h2>Source</h2></legend>
          <SourceField bind:this={sourceField} />
        </fieldset>
        <fieldset>
          <legend><h2>How much to check</h2></legend>
          <Choice options={LEVELS} bind:value={validation} />
        </fieldset>
        <div class="cluster">
          <button class="button primary" disabled={networks.busy}>Start checking</button>
          {#if !first}<a class="button" href={links.settings}>Cancel</a>{/if}
        </div>
      </form>
    </Card>
  </div>

  <section class="trust stack">
    <h2>What you trust</h2>
    <Trust privateNetwork={name === 'private'} />
  </section>
</div>

<style>
  .setup {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1.5rem 3.5rem;
  }

  .lead {
    font-size: 1.0625rem;
  }

  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1.5rem;
  }

  legend {
    margin-bottom: 0.7rem;
    padding: 0;
  }

  .button {
    min-height: 2.9rem;
    padding-inline: 1.5rem;
  }

  .trust {
    gap: 0.7rem;
  }

  @media (min-width: 62rem) {
    .setup {
      grid-template: auto 1fr / minmax(0, 1fr) 39rem;
    }

    .form {
      grid-area: 1 / 2 / 3;
    }
  }
</style>
