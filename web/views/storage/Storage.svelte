<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Heading from '../../components/Heading.svelte';
  import { useNetworks, useSession } from '../../state/context';
  import NetworkRow from '../settings/NetworkRow.svelte';
  import Memory from './Memory.svelte';
  import Mend from './Mend.svelte';
  import Persistence from './Persistence.svelte';
  import SaveSnapshot from './SaveSnapshot.svelte';
  import Usage from './Usage.svelte';

  const networks = useNetworks();
  const session = useSession();
</script>

<Heading title="Storage">
  The chain data is in this browser, and can be fetched and checked again. Deleting it leaves your wallets as they are.
</Heading>

<div class="columns">
  <div class="stack">
    {#if session.status}<Usage status={session.status} title={session.profile.title} />{/if}
    <Card title="Networks on this device">
      <ul class="rows">
        {#each networks.profiles as profile (profile.store)}<NetworkRow {profile} />{/each}
      </ul>
    </Card>
    {#if session.status?.tip}<SaveSnapshot />{/if}
  </div>
  <div class="stack">
    {#if session.status}<Mend />{/if}
    <Persistence />
    <Memory />
  </div>
</div>
