<!-- @component The last step of creating or restoring a wallet: its name and its password. -->
<script lang="ts">
  import type { Restore } from '../../../../workers/wallet';
  import Field from '../../../components/Field.svelte';
  import Notice from '../../../components/Notice.svelte';
  import { Action } from '../../../state/action.svelte';
  import { useNetworks, useWallets } from '../../../state/context';
  import NewPassword from '../NewPassword.svelte';
  import { entrance, unusedName, useSetup } from './adding';
  import Step from './Step.svelte';

  interface Props {
    wallet: Omit<Restore, 'name' | 'password'>;
    next: string;
    /** How many steps there are. */
    steps?: number;
    /** The wallet's name, if it is here already. */
    presentName?: string;
    onback: () => void;
    onsaved?: () => void;
  }

  const { wallet, next, steps = 3, presentName, onback, onsaved }: Props = $props();
  const { stores } = useNetworks();
  const wallets = useWallets();
  const setup = useSetup();
  const action = new Action();
  // svelte-ignore state_referenced_locally
  let name = $state(presentName ?? unusedName(wallets.list, 'My wallet'));
  let newPassword: NewPassword;

  async function save(replace: boolean) {
    const password = newPassword.read();
    if (password === null) return;
    // A browser that is short of disk would otherwise delete the keys with the chain data.
    void stores.requestPersistence();
    const enter = entrance();
    const saved = await wallets.change((api) => api.restore({ ...wallet, name, password, replace }));
    onsaved?.();
    if (setup) setup.leave();
    else enter(saved);
  }
</script>

<Step
  title="Name it and lock it"
  step={[steps, steps]}
  {action}
  error={action.errorBut('walletExists')}
  {next}
  doing="Locking the keys…"
  onnext={() => save(false)}
  {onback}
>
  <Field label="Wallet name" autocapitalize="sentences" bind:value={name} />
  <NewPassword bind:this={newPassword} />
  {#if action.errorOf('walletExists')}
    <div role="alert">
      <Notice tone="warn" title={action.errorOf('walletExists')}>
        <p>You can give it this password instead. It keeps its name, its accounts and its labels.</p>
        {#snippet actions()}
          <button type="button" class="button" onclick={() => action.run(() => save(true))}>
            Replace its password
          </button>
        {/snippet}
      </Notice>
    </div>
  {/if}
</Step>
