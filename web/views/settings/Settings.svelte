<script lang="ts">
  import { onMount } from 'svelte';
  import { voucherOf } from '../../../workers/client';
  import { offeredName } from '../../../workers/session';
  import Card from '../../components/Card.svelte';
  import Choice from '../../components/Choice.svelte';
  import Heading from '../../components/Heading.svelte';
  import Segments from '../../components/Segments.svelte';
  import Trust from '../../components/Trust.svelte';
  import { DEMO } from '../../lib/demo';
  import { departure } from '../../lib/departure';
  import { links } from '../../lib/route';
  import { KEEPINGS, LEVELS } from '../../lib/wording';
  import { useNetworks, useSession } from '../../state/context';
  import { prefer, preferences } from '../../state/preferences';
  import SourceFields from '../setup/SourceFields.svelte';
  import HandlePolicy from './HandlePolicy.svelte';
  import NetworkRow from './NetworkRow.svelte';

  const THEMES = { system: 'System', light: 'Light', dark: 'Dark' };

  const networks = useNetworks();
  const session = useSession();
  const { profile, status } = $derived(session);
  const { finder } = networks;
  const network = $derived(offeredName(profile, finder.host) ?? (profile.store === DEMO ? DEMO : 'private'));
  let validation = $derived(profile.validation);
  let keeping = $derived(profile.keeping);
  let sourceFields: SourceFields;

  onMount(() => void finder.refresh());

  const hasGateway = (sources: string[]) =>
    sources.some((source) => finder.host.gateway !== null && source.startsWith(finder.host.gateway));

  async function save(event: SubmitEvent) {
    event.preventDefault();
    const sources = sourceFields.read();
    if (!sources) return;
    const withoutGateway = hasGateway(sources) ? undefined : hasGateway(profile.sources) || profile.withoutGateway;
    const onward = departure();
    await networks.adjust({ sources, withoutGateway, validation, keeping, paused: false });
    if (!networks.problem) onward.go(links.chain);
  }
</script>

<Heading title="Settings" />

<div class="columns">
  <Card title="Syncing {profile.title}">
    <form class="stack" onsubmit={save} novalidate>
      <fieldset>
        <legend>Sources</legend>
        <SourceFields bind:this={sourceFields} {network} initial={profile.sources} />
      </fieldset>
      <fieldset>
        <legend>How much to check</legend>
        <Choice options={LEVELS} bind:value={validation} />
        {#if status?.keeping === 'wallet' && status.validation === 'consensus' && validation === 'full'}
          <p class="note">This applies to new blocks only: the older ones were not kept.</p>
        {/if}
      </fieldset>
      <fieldset>
        <legend>How much to keep</legend>
        {#if status?.keeping === profile.keeping || session.phase === 'opening'}
          <p>{KEEPINGS[profile.keeping].title}</p>
          <p class="note">{KEEPINGS[profile.keeping].summary} To change this, delete the chain data first.</p>
        {:else}
          <Choice options={KEEPINGS} bind:value={keeping} />
        {/if}
      </fieldset>
      <div><button class="button primary" disabled={networks.busy}>Save and sync</button></div>
    </form>
  </Card>

  <div class="stack">
    <Card title="Networks">
      {#snippet aside()}<a href={links.setup}>Add a network</a>{/snippet}
      <ul class="rows">
        {#each networks.profiles as other (other.store)}<NetworkRow profile={other} />{/each}
      </ul>
    </Card>
    <HandlePolicy />
    <Card title="Backup">
      <p>
        Your wallets, labels and settings, in one encrypted file. <a href={links.backup}>Save or restore a backup</a>
      </p>
    </Card>
    <Card title="Appearance">
      <Segments
        label="Theme"
        options={THEMES}
        bind:value={() => preferences().theme, (theme) => prefer(() => ({ theme }))}
      />
    </Card>
    <Card title="What you trust">
      <Trust {network} voucher={session.provisional ? voucherOf(session.provisional) : undefined} />
    </Card>
  </div>
</div>

<style>
  legend {
    margin-bottom: 0.4rem;
    padding: 0;
    font-weight: 600;
  }
</style>
