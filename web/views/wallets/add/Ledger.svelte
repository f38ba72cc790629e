<!-- @component Adds a wallet whose keys stay on a Ledger. -->
<script lang="ts">
  import { connectLedger } from '../../../../workers/platform/browser';
  import Field from '../../../components/Field.svelte';
  import Heading from '../../../components/Heading.svelte';
  import { Action } from '../../../state/action.svelte';
  import { useWallets } from '../../../state/context';
  import LedgerCue from '../LedgerCue.svelte';
  import { entrance, unusedName, useSetup } from './adding';
  import Step from './Step.svelte';

  const wallets = useWallets();
  const setup = useSetup();
  const action = new Action();
  let name = $state(unusedName(wallets.list, 'My Ledger'));

  async function add() {
    const enter = entrance();
    const saved = await wallets.change((api) => api.addLedger({ name, connect: connectLedger }));
    if (setup) setup.leave();
    else enter(saved);
  }
</script>

<div class="narrow stack">
  <Heading title="Connect a Ledger" />
  <Step
    title="Read its public keys"
    {action}
    error={action.problem?.message}
    next="Connect"
    doing="Waiting for the Ledger…"
    onnext={add}
  >
    <p>
      The secret keys never leave the device. Perdix reads the public keys of its first ten accounts, and shows those
      that are in use. You confirm each payment on the device, so there is no password.
    </p>
    <Field label="Wallet name" autocapitalize="sentences" bind:value={name} />
    <LedgerCue
      waiting={action.busy}
      task="If it asks, confirm the export of 20 public keys. Reading them takes a moment."
    />
    <p class="note">
      It needs version 7 or 8 of the Cardano app, and Ledger Live must be closed. For a Trezor or another device, watch
      its account key and sign by file.
    </p>
  </Step>
</div>
