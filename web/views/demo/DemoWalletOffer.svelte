<!-- @component On the demo, offers its wallet to a user who has removed it. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import { addDemoWallet, DEMO, isDemoWallet } from '../../lib/demo';
  import { Action } from '../../state/action.svelte';
  import { useSession } from '../../state/context';

  const { wallets, profile } = useSession();
  const action = new Action();
  const add = () => wallets.change((api) => addDemoWallet(api, { again: true }));
</script>

{#if profile.store === DEMO && !wallets.list.some(isDemoWallet)}
  <Notice tone="calm">
    <div class="spread">
      <p>The demo wallet has test ada to try things with.</p>
      <button type="button" class="button small" disabled={action.busy} onclick={() => action.run(add)}>
        Bring back the demo wallet
      </button>
    </div>
    {#if action.problem}<p class="error" role="alert">{action.problem.message}</p>{/if}
  </Notice>
{/if}
