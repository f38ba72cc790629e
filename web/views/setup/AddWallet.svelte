<!-- @component Creating, restoring or connecting a wallet as a step of the set-up, when its network has no chain yet. -->
<script lang="ts">
  import { provideSession } from '../../state/context';
  import type { Session } from '../../state/session.svelte';
  import { provideSetup } from '../wallets/add/adding';
  import Create from '../wallets/add/Create.svelte';
  import Ledger from '../wallets/add/Ledger.svelte';
  import Restore from '../wallets/add/Restore.svelte';

  const { way, draft, onleave }: { way: 'create' | 'restore' | 'ledger'; draft: Session; onleave: () => void } =
    $props();
  // svelte-ignore state_referenced_locally
  provideSession(draft);
  provideSetup({ leave: () => onleave() });
</script>

{#if way === 'create'}<Create />{:else if way === 'ledger'}<Ledger />{:else}<Restore />{/if}
