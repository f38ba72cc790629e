<!-- @component The foot of a prompt. Nothing takes the focus, so what was being typed into the site cannot land here. -->
<script lang="ts">
  import type { Unlock, WalletInfo } from '../../../workers/wallet';
  import FormError from '../../components/FormError.svelte';
  import { unlockOf } from '../../lib/unlock';
  import { Action } from '../../state/action.svelte';
  import { useWallets } from '../../state/context';
  import UnlockField from '../wallets/UnlockField.svelte';

  interface Props {
    wallet: WalletInfo;
    /** Whether the user must first tick that the warnings were read. */
    grave?: boolean;
    /** Whether no key is to sign, so that no password is needed. */
    keyless?: boolean;
    onsign: (unlock: Unlock) => Promise<void>;
    ondecline: () => void;
  }

  const { wallet, grave = false, keyless = false, onsign, ondecline }: Props = $props();
  const action = new Action();
  let password = $state('');

  // svelte-ignore state_referenced_locally
  if (wallet.keys) void useWallets().api.vault.prepare();

  const sign = () => onsign(unlockOf(wallet, password)).finally(() => (password = ''));
</script>

<form class="stack" onsubmit={action.submit(sign)}>
  {#if !keyless}
    {#if grave}
      <label class="check"><input type="checkbox" required /> I have read the warnings, and trust this site</label>
    {/if}
    <UnlockField {wallet} {action} bind:password />
  {/if}
  <FormError message={action.errorBut('wrongPassword')} />
  <div class="actions">
    <button type="button" class="button" onclick={ondecline}>Decline</button>
    <button class="button primary" aria-disabled={action.busy}>
      {action.busy ? 'Signing…' : keyless ? 'Continue' : 'Sign'}
    </button>
  </div>
</form>
