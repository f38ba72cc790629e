<!-- @component The foot of a prompt. Nothing takes the focus, so what was being typed into the site cannot land here. -->
<script lang="ts">
  import PasswordField from '../../components/PasswordField.svelte';
  import { Action } from '../../state/action.svelte';
  import { useWallets } from '../../state/context';

  interface Props {
    /** Whether the user must first tick that the warnings were read. */
    grave?: boolean;
    /** Whether no key is to sign, so that no password is needed. */
    keyless?: boolean;
    onsign: (password: string) => Promise<void>;
    ondecline: () => void;
  }

  const { grave = false, keyless = false, onsign, ondecline }: Props = $props();
  const action = new Action();
  const error = $derived(action.errorBut('wrongPassword'));
  let password = $state('');

  void useWallets().api.vault.prepare();

  const sign = () => onsign(password).finally(() => (password = ''));
</script>

<form class="stack" onsubmit={action.submit(sign)}>
  {#if !keyless}
    {#if grave}
      <label class="check"><input type="checkbox" required /> I have read the warnings, and trust this site</label>
    {/if}
    <PasswordField required error={action.errorOf('wrongPassword')} bind:value={password} />
  {/if}
  {#if error}<p class="error" role="alert">{error}</p>{/if}
  <div class="actions">
    <button type="button" class="button" onclick={ondecline}>Decline</button>
    <button class="button primary" aria-disabled={action.busy}>
      {action.busy ? 'Signing…' : keyless ? 'Continue' : 'Sign'}
    </button>
  </div>
</form>
