<script lang="ts">
  import { departure } from '../../../lib/departure';
  import { links } from '../../../lib/route';
  import { Action } from '../../../state/action.svelte';
  import { useWallets } from '../../../state/context';
  import type { DialogProps } from './dialog';
  import FormDialog from './FormDialog.svelte';

  const { wallet, info, onclose }: DialogProps = $props();
  const wallets = useWallets();
  const action = new Action();

  function remove() {
    const onward = departure();
    return wallets.change((api) => api.removeAccount(wallet.id, info.index).then(() => onward.replace(links.wallets)));
  }
</script>

<FormDialog title="Remove the account" {action} confirm="Remove it" danger onconfirm={remove} {onclose}>
  <p>
    “{info.name}” leaves the list, and any funds in it stay where they are. “Add an account” brings removed accounts
    back with their labels, the lowest number first.
  </p>
</FormDialog>
