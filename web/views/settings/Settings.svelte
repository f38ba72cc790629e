<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Choice from '../../components/Choice.svelte';
  import Heading from '../../components/Heading.svelte';
  import Trust from '../../components/Trust.svelte';
  import { links } from '../../lib/route';
  import { LEVELS } from '../../lib/wording';
  import { useNetworks, useSession } from '../../state/context';
  import SourceField from '../setup/SourceField.svelte';
  import NetworkRow from './NetworkRow.svelte';

  const networks = useNetworks();
  const session = useSession();
  let validation = $derived(session.profile.validation);
  let sourceField: SourceField;

  async function save(event: SubmitEvent) {
    event.preventDefault();
    const source = sourceField.read();
    if (!source) return;
    await networks.adjust({ source, validation, paused: false });
    if (!networks.problem) location.hash = links.chain;
  }
</script>

<Heading title="Settings" />

<div class="columns">
  <Card title="Syncing {session.profile.title}">
    <form class="stack" onsubmit={save} novalidate>
      <fieldset>
        <legend>Source</legend>
        <SourceField bind:this={sourceField} initial={session.profile.source} />
      </fieldset>
      <fieldset>
        <legend>How much to check</legend>
        <Choice options={LEVELS} bind:value={validation} />
      </fieldset>
      <div><button class="button primary" disabled={networks.busy}>Save and sync</button></div>
    </form>
  </Card>

  <div class="stack">
    <Card title="Networks">
      {#snippet aside()}<a href={links.setup}>Add a network</a>{/snippet}
      <ul class="rows">
        {#each networks.profiles as profile (profile.store)}<NetworkRow {profile} />{/each}
      </ul>
    </Card>
    <Card title="What you trust"><Trust privateNetwork={'config' in session.profile.network} /></Card>
  </div>
</div>

<style>
  legend {
    margin-bottom: 0.4rem;
    padding: 0;
    font-weight: 600;
  }
</style>
