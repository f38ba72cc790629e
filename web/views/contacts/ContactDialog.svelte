<!-- @component Adds an address to the address book, or renames one. A saved address never changes under its name. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Contact } from '../../../workers/wallet';
  import Field from '../../components/Field.svelte';
  import { Action } from '../../state/action.svelte';
  import { useWallets } from '../../state/context';
  import FormDialog from '../wallets/manage/FormDialog.svelte';

  const { given, onclose }: { given: Partial<Contact>; onclose: () => void } = $props();
  const { contacts } = useWallets().api;
  const action = new Action();
  const typed = $state(untrack(() => ({ name: '', address: '', ...given })));

  async function save() {
    await contacts.save({ ...typed });
    onclose();
  }
</script>

<FormDialog
  title={given.name ? 'Rename the contact' : 'Add a contact'}
  {action}
  confirm="Save"
  onconfirm={save}
  {onclose}
>
  <Field label="Name" bind:value={typed.name} />
  {#if given.address}
    <code>{given.address}</code>
  {:else}
    <Field
      label="Address"
      rows={3}
      hint="Take it from its owner, and not from your history: anyone can put a look-alike there."
      bind:value={typed.address}
    />
  {/if}
</FormDialog>
