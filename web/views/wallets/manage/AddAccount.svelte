<script lang="ts">
  import Field from '../../../components/Field.svelte';
  import { departure } from '../../../lib/departure';
  import { links } from '../../../lib/route';
  import { unlockOf } from '../../../lib/unlock';
  import { Action } from '../../../state/action.svelte';
  import { useWallets } from '../../../state/context';
  import UnlockField from '../UnlockField.svelte';
  import type { DialogProps } from './dialog';
  import FormDialog from './FormDialog.svelte';

  const { wallet, onclose }: DialogProps = $props();
  const wallets = useWallets();
  const action = new Action();
  let name = $state('');
  let password = $state('');

  async function add() {
    const onward = departure();
    const before = wallet.accounts.map(({ index }) => index);
    const { accounts } = await wallets.change((api) => api.addAccount(wallet.id, unlockOf(wallet, password), name));
    const info = accounts.find(({ index }) => !before.includes(index));
    if (info) onward.go(links.wallet({ wallet, info }));
  }
</script>

<FormDialog title="Add an account" {action} confirm="Add it" onconfirm={add} {onclose}>
  <p>An account has its own addresses, balance and stake. The same recovery phrase restores it.</p>
  <Field label="Name" placeholder="Optional" autocapitalize="sentences" bind:value={name} />
  <UnlockField {wallet} {action} task="If it asks, confirm the export of the account’s public keys." bind:password />
</FormDialog>
