<!-- @component Has the Ledger show an address on its own screen, which nothing on this computer can change. -->
<script lang="ts">
  import { connectLedger } from '../../../workers/platform/browser';
  import Dialog from '../../components/Dialog.svelte';
  import FormError from '../../components/FormError.svelte';
  import Icon from '../../components/Icon.svelte';
  import Notice from '../../components/Notice.svelte';
  import { Action } from '../../state/action.svelte';
  import { useAccount, useWallets } from '../../state/context';
  import LedgerCue from '../wallets/LedgerCue.svelte';

  const { address }: { address: string } = $props();
  const [account, { api }] = [useAccount(), useWallets()];
  const action = new Action();
  /** A payment may arrive meanwhile, and the page then offers another address. */
  let shown = $state<string>();
  let confirmed = $state(false);

  const verify = () =>
    action.run(async () => {
      [shown, confirmed] = [shown ?? address, false];
      await api.showOnLedger(account.current, shown, connectLedger);
      confirmed = true;
    });
  const onclose = () => (shown = undefined);
</script>

<button type="button" class="button" onclick={verify}><Icon name="device" />Verify on the Ledger</button>

{#if shown}
  <Dialog title="Verify the address" busy={action.busy} {onclose}>
    <p class="address"><code translate="no">{shown}</code></p>
    {#if confirmed}
      <div role="status">
        <Notice tone="calm" title="You confirmed it on the Ledger">
          <p>If the device showed exactly this address, only its keys can spend what is sent there.</p>
        </Notice>
      </div>
    {:else}
      <LedgerCue
        waiting={action.busy}
        task="Compare all of its address with this one, and confirm if they are the same."
      />
    {/if}
    <FormError message={action.problem?.message} />
    {#if !action.busy}
      <div class="actions">
        {#if action.problem}<button type="button" class="button" onclick={verify}>Try again</button>{/if}
        <button type="button" class="button primary" onclick={onclose}>Done</button>
      </div>
    {/if}
  </Dialog>
{/if}

<style>
  .address {
    padding: 0.75rem 0.9rem;
    border-radius: 0.5rem;
    background: var(--paper);
    font-size: 1.1rem;
  }
</style>
