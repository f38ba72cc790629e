<!-- @component The part of a form that lets a wallet sign: its password, or what to do with its Ledger. -->
<script lang="ts">
  import type { WalletInfo } from '../../../workers/wallet';
  import PasswordField from '../../components/PasswordField.svelte';
  import { demoPasswordHint } from '../../lib/demo';
  import type { Action } from '../../state/action.svelte';
  import LedgerCue from './LedgerCue.svelte';

  interface Props {
    wallet: WalletInfo;
    /** What the form does. */
    action: Action;
    password: string;
    /** What the user should do on a Ledger. */
    task?: string;
  }

  const COMPARE = 'Check that it shows the same as this page, and confirm there.';

  let { wallet, action, password = $bindable(), task = COMPARE }: Props = $props();
  let field = $state<PasswordField>();

  export const focus = () => field?.focus();
</script>

{#if wallet.device}
  <LedgerCue waiting={action.busy} {task} />
{:else}
  <PasswordField
    required
    hint={demoPasswordHint(wallet)}
    error={action.errorOf('wrongPassword')}
    bind:this={field}
    bind:value={password}
  />
{/if}
