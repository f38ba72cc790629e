<script lang="ts">
  import type { Contact } from '../../../workers/wallet';
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import Heading from '../../components/Heading.svelte';
  import Icon from '../../components/Icon.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { Action } from '../../state/action.svelte';
  import { useSession } from '../../state/context';
  import FormDialog from '../wallets/manage/FormDialog.svelte';
  import ContactDialog from './ContactDialog.svelte';

  const session = useSession();
  const { wallets } = session;
  const removal = new Action();
  let editing = $state.raw<Partial<Contact>>();
  let removing = $state.raw<Contact>();

  async function remove({ address }: Contact) {
    await wallets.api.contacts.remove(address);
    removing = undefined;
  }
</script>

<Heading title="Address book">
  For all your wallets on {session.profile.title}. Perdix warns you of any address that only looks like one of these.
</Heading>

<Card title="Contacts">
  {#snippet aside()}
    <button type="button" class="button small" onclick={() => (editing = {})}><Icon name="plus" />Add a contact</button>
  {/snippet}
  {#if wallets.contacts.length === 0}
    <Empty icon="book" title="No contacts yet">Save the addresses that you pay often, and choose them by name.</Empty>
  {:else}
    <ul class="rows">
      {#each wallets.contacts as contact (contact.address)}
        <li>
          <div class="spread">
            <strong><bdi>{contact.name}</bdi></strong>
            <span class="cluster">
              <button type="button" class="link" aria-label="Rename {contact.name}" onclick={() => (editing = contact)}>
                Rename
              </button>
              <button
                type="button"
                class="link"
                aria-label="Remove {contact.name}"
                onclick={() => (removing = contact)}
              >
                Remove
              </button>
            </span>
          </div>
          <Identifier text={contact.address} what="address" whole />
        </li>
      {/each}
    </ul>
  {/if}
</Card>

{#if editing}<ContactDialog given={editing} onclose={() => (editing = undefined)} />{/if}
{#if removing}
  <FormDialog
    title="Remove {removing.name}?"
    action={removal}
    confirm="Remove"
    danger
    onconfirm={() => remove(removing!)}
    onclose={() => (removing = undefined)}
  >
    <code>{removing.address}</code>
  </FormDialog>
{/if}
