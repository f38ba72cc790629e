<!-- @component Keys are deleted only once the wallet's name is typed: no run of clicks can do it. -->
<script lang="ts">
  import Field from '../../../components/Field.svelte';
  import Notice from '../../../components/Notice.svelte';
  import { departure } from '../../../lib/departure';
  import { links } from '../../../lib/route';
  import { Action } from '../../../state/action.svelte';
  import { useWallets } from '../../../state/context';
  import type { DialogProps } from './dialog';
  import FormDialog from './FormDialog.svelte';

  const { wallet, onclose }: DialogProps = $props();
  const wallets = useWallets();
  const action = new Action();
  let typed = $state('');
  let refused = $state(false);

  /** A page shows a run of spaces as one. */
  const seen = (name: string) => name.normalize('NFKC').trim().replace(/\s+/g, ' ');

  async function remove() {
    const { id, name, keys } = wallet;
    refused = keys !== null && seen(typed) !== seen(name);
    if (refused) return;
    const onward = departure();
    await wallets.change((api) => api.remove(id).then(() => onward.replace(links.wallets)));
  }
</script>

<FormDialog title="Remove the wallet" {action} confirm="Remove it" danger onconfirm={remove} {onclose}>
  {#if wallet.keys}
    <Notice tone="warn" title="Without the recovery phrase, its funds are lost for good">
      <p>
        This deletes the keys and labels of all its accounts from this browser{wallet.onlyOn
          ? ''
          : ', on every network'}. Make sure that you have the phrase first, and the passphrase if there is one. It does
        not cancel a pending payment.
      </p>
    </Notice>
    <Field
      label="To confirm, type “{wallet.name}”"
      error={refused ? 'That is not this wallet’s name.' : undefined}
      oninput={() => (refused = false)}
      bind:value={typed}
    />
  {:else if wallet.device}
    <p>Perdix forgets “{wallet.name}”, and deletes its labels. Its keys and funds stay with the Ledger.</p>
  {:else}
    <p>Perdix stops watching “{wallet.name}”, and deletes its labels. Its funds are not affected.</p>
  {/if}
</FormDialog>
