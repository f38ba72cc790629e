<!-- @component Saves and restores the backup file. It needs no network, so a browser that has lost everything can use it. -->
<script lang="ts">
  import Heading from '../../../components/Heading.svelte';
  import { useNetworks } from '../../../state/context';
  import RestoreBackup from './RestoreBackup.svelte';
  import SaveBackup from './SaveBackup.svelte';

  const { session } = useNetworks();
</script>

<div class={['stack', { narrow: !session }]}>
  <Heading title="Backup">
    One encrypted file holds your wallets, labels and settings. It also moves them between the page, the extension and
    the perdix command.
  </Heading>

  <div class="columns">
    {#if session}<SaveBackup wallets={session.wallets} />{/if}
    <RestoreBackup wallets={session?.wallets} />
  </div>
</div>
