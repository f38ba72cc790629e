<script lang="ts">
  import Field from '../../../components/Field.svelte';
  import Heading from '../../../components/Heading.svelte';
  import { looksSecret } from '../../../lib/route';
  import { NEEDS_NO_SECRET } from '../../../lib/watch';
  import { WalletError } from '../../../../workers/base';
  import { Action } from '../../../state/action.svelte';
  import { useSession } from '../../../state/context';
  import { entrance, unusedName } from './adding';
  import Step from './Step.svelte';

  const OWNER_FAULTS = ['badAddress', 'wrongNetwork', 'walletExists'] as const;

  const session = useSession();
  const { wallets } = session;
  const action = new Action();
  let name = $state(unusedName(wallets.list, 'Watched wallet'));
  let owner = $state('');

  async function watch() {
    // A secret does not stay on screen, but a mistyped ID does, to be put right.
    if (looksSecret(owner)) {
      owner = '';
      throw new WalletError('badAddress', NEEDS_NO_SECRET);
    }
    const enter = entrance();
    enter(await wallets.change((api) => api.watch({ name, owner })));
  }
</script>

<div class="narrow stack">
  <Heading title="Watch a wallet" />
  <Step title="What to watch" {action} error={action.errorBut(...OWNER_FAULTS)} next="Watch it" onnext={watch}>
    <p>
      You see its balance and history, and cannot spend from it.
      {#if session.provisional}
        Its earlier transactions arrive with the proof.
      {:else if session.profile.keeping === 'wallet' && session.status?.tip}
        Its transactions are kept from now on, and earlier ones need a rescan.
      {/if}
    </p>
    <Field
      label="Account key or address"
      rows={4}
      hint="An account’s public key (acct_xvk, xpub or hex) finds all of its addresses. A stake address counts every output that names it, whoever can spend that. An address counts only itself."
      error={action.errorOf(...OWNER_FAULTS)}
      bind:value={owner}
    />
    <Field label="Wallet name" autocapitalize="sentences" bind:value={name} />
  </Step>
</div>
