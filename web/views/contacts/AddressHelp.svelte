<!-- @component Under an address field: the way to a contact, the contact's name, or the warning of a look-alike. -->
<script lang="ts">
  import { recognise } from '../../../workers/wallet';
  import Icon from '../../components/Icon.svelte';
  import { useAccount, useWallets } from '../../state/context';
  import ContactDialog from './ContactDialog.svelte';
  import ContactPicker from './ContactPicker.svelte';
  import Lookalike from './Lookalike.svelte';

  interface Props {
    /** Undefined unless the field holds a valid one. */
    address: string | undefined;
    isEmpty: boolean;
    onpick: (address: string) => void;
  }

  const { address, isEmpty, onpick }: Props = $props();
  const [account, wallets] = [useAccount(), useWallets()];
  let dialog = $state<'pick' | 'save'>();
  const onclose = () => (dialog = undefined);
  const known = $derived(address === undefined ? undefined : recognise(address, account.current, wallets.contacts));

  function pick(picked: string) {
    onpick(picked);
    onclose();
  }
</script>

{#if known?.resembles}
  <div><Lookalike resembles={known.resembles} /></div>
{:else if known?.contact}
  <div class="note" role="status">This is <strong><bdi>{known.contact}</bdi></strong>, from your address book.</div>
{:else if address && !account.current.owns(address)}
  <div><button type="button" class="link" onclick={() => (dialog = 'save')}>Save to the address book</button></div>
{:else if isEmpty && wallets.contacts.length > 0}
  <div>
    <button type="button" class="button small" onclick={() => (dialog = 'pick')}>
      <Icon name="book" />Choose a contact
    </button>
  </div>
{/if}

{#if dialog === 'pick'}<ContactPicker onpick={pick} {onclose} />{/if}
{#if dialog === 'save'}<ContactDialog given={{ address }} {onclose} />{/if}

<style>
  div {
    margin-top: 0.4rem;
  }
</style>
