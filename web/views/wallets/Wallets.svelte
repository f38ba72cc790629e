<!-- @component Every wallet on this network, with its accounts' balances. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Heading from '../../components/Heading.svelte';
  import Icon from '../../components/Icon.svelte';
  import Loading from '../../components/Loading.svelte';
  import { links } from '../../lib/route';
  import { useSession } from '../../state/context';
  import DemoWalletOffer from '../demo/DemoWalletOffer.svelte';
  import AccountRow from './AccountRow.svelte';
  import WaysToAdd from './add/WaysToAdd.svelte';
  import Incomplete from './Incomplete.svelte';
  import Welcome from './Welcome.svelte';

  const session = useSession();
  const { wallets } = session;
</script>

{#if !wallets.loaded}
  <Loading text="Opening your wallets…" />
{:else if wallets.list.length === 0}
  <Welcome />
{:else}
  <Heading title="Wallets">
    On {session.profile.title}.
    {#if session.profile.keeping === 'wallet'}This device keeps their transactions, and no others.{/if}
    No source is asked about them.
    {#snippet aside()}
      <div class="cluster">
        <a class="button" href={links.contacts}><Icon name="book" />Address book</a>
        <a class="button" href={links.backup}><Icon name="down" />Save a backup</a>
      </div>
    {/snippet}
  </Heading>
  <Incomplete />
  <Card>
    <ul>
      {#each wallets.list as wallet (wallet.id)}
        {#each wallet.accounts as info (info.index)}<AccountRow {wallet} {info} />{/each}
      {/each}
    </ul>
  </Card>
  <h2>Add a wallet</h2>
  <WaysToAdd />
  <DemoWalletOffer />
{/if}

<style>
  ul {
    margin-block: -0.5rem;
  }

  h2 {
    margin-top: 0.75rem;
  }
</style>
