<!-- @component Offers to set collateral aside, after a site has asked for it and found none. The site does not wait. -->
<script lang="ts">
  import type { Account } from '../../../workers/wallet';
  import Asker from '../../views/dapp/Asker.svelte';
  import Collateral from '../../views/outputs/Collateral.svelte';

  const { origin, account }: { origin: string; account: Account } = $props();
</script>

<Asker title="This site wants collateral" {origin} {account} />
<Collateral />
<p class="note">Once the account has some, try again on the site.</p>
<div class="actions">
  <button type="button" class="button" onclick={() => window.close()}>Close this window</button>
</div>
