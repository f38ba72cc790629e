<!-- @component A wallet's settings. They need no chain, so they take the wallet's record and not its account. -->
<script lang="ts">
  import { canSign, isAccountKey, type AccountInfo, type WalletInfo } from '../../../../workers/wallet';
  import Card from '../../../components/Card.svelte';
  import Identifier from '../../../components/Identifier.svelte';
  import { counted, formatTime } from '../../../lib/format';
  import { parseGap } from '../../../lib/gap';
  import { DERIVATIONS } from '../../../lib/wording';
  import { useWallets } from '../../../state/context';
  import AccountKey from './AccountKey.svelte';
  import AddAccount from './AddAccount.svelte';
  import ChangePassword from './ChangePassword.svelte';
  import Remove from './Remove.svelte';
  import RemoveAccount from './RemoveAccount.svelte';
  import Setting from './Setting.svelte';

  const DIALOGS = { AccountKey, AddAccount, ChangePassword, Remove, RemoveAccount };

  const { wallet, info }: { wallet: WalletInfo; info: AccountInfo } = $props();
  const wallets = useWallets();
  let open = $state<keyof typeof DIALOGS>();
  const OpenDialog = $derived(open && DIALOGS[open]);
  const accounts = $derived(counted(wallet.accounts.length, 'account'));

  const rename = (name: string) => wallets.change((api) => api.rename(wallet.id, name));
  const change = (to: Partial<AccountInfo>) => wallets.change((api) => api.changeAccount(wallet.id, info.index, to));
</script>

{#snippet row(dialog: keyof typeof DIALOGS, button: string, title: string, note: string)}
  <li class="spread">
    <div>
      <strong>{title}</strong>
      <p class="note">{note}</p>
    </div>
    <button type="button" class={['button', { danger: dialog.startsWith('Remove') }]} onclick={() => (open = dialog)}>
      {button}
    </button>
  </li>
{/snippet}

<div class="columns">
  <Card title="Wallet">
    <Setting label="Wallet name" saved={wallet.name} onsave={rename} />
    <ul class="rows">
      {#if wallet.keys}
        {const { derivation, passwordChangedAt } = $derived(wallet.keys)}
        {@render row(
          'AddAccount',
          'Add an account',
          'Accounts',
          `${accounts} · ${DERIVATIONS[derivation].title} derivation`,
        )}
        {@render row('ChangePassword', 'Change the password', 'Password', `Set on ${formatTime(passwordChangedAt)}`)}
      {:else if wallet.device}
        {@render row('AddAccount', 'Add an account', 'Accounts', `${accounts} · the keys are on a Ledger`)}
      {/if}
      {@render row('Remove', 'Remove the wallet', 'Removal', 'From this browser, not from the chain')}
    </ul>
  </Card>

  {#if isAccountKey(info.owner)}
    <Card title="This account">
      {#if canSign(wallet)}<Setting label="Account name" saved={info.name} onsave={(name) => change({ name })} />{/if}
      <Setting
        label="Address gap"
        hint="The search for its addresses ends after this many unused ones in a row. Most wallets use 20, and would miss funds beyond that."
        inputmode="numeric"
        saved={String(info.gap)}
        onsave={(gap) => change({ gap: parseGap(gap) })}
      />
      <ul class="rows">
        {@render row('AccountKey', 'Show the account key', 'Public key', 'For watching this account elsewhere')}
        {#if wallet.accounts.length > 1}
          {@render row('RemoveAccount', 'Remove the account', 'Removal', 'From the list, and it can be added again')}
        {/if}
      </ul>
    </Card>
  {:else}
    <Card title="What it watches"><Identifier text={info.owner} what="watched ID" whole /></Card>
  {/if}
</div>

{#if OpenDialog}<OpenDialog {wallet} {info} onclose={() => (open = undefined)} />{/if}

<style>
  li {
    row-gap: 0.5rem;
  }
</style>
