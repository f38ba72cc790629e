<script lang="ts">
  import Dialog from '../../../components/Dialog.svelte';
  import PasswordField from '../../../components/PasswordField.svelte';
  import { demoPasswordHint } from '../../../lib/demo';
  import { Action } from '../../../state/action.svelte';
  import { useWallets } from '../../../state/context';
  import NewPassword from '../NewPassword.svelte';
  import type { DialogProps } from './dialog';
  import FormDialog from './FormDialog.svelte';

  const { wallet, onclose }: DialogProps = $props();
  const wallets = useWallets();
  const action = new Action();
  let password = $state('');
  let newPassword = $state<NewPassword>();
  let changed = $state(false);

  async function change() {
    const next = newPassword?.read();
    if (!next) return;
    await wallets.change((api) => api.changePassword(wallet.id, password, next));
    changed = true;
  }
</script>

{#if changed}
  <Dialog title="The password is changed" {onclose}>
    <p>
      The old one no longer opens the keys in this browser. It still opens those in a backup that you saved earlier. The
      recovery phrase is the same as before.
    </p>
    <div class="actions"><button type="button" class="button primary" onclick={onclose}>Done</button></div>
  </Dialog>
{:else}
  <FormDialog title="Change the password" {action} confirm="Change it" onconfirm={change} {onclose}>
    <PasswordField
      label="Current password"
      hint={demoPasswordHint(wallet)}
      error={action.errorOf('wrongPassword')}
      bind:value={password}
    />
    <NewPassword label="New password" bind:this={newPassword} />
  </FormDialog>
{/if}
