<script lang="ts">
  import Dialog from '../../components/Dialog.svelte';
  import Empty from '../../components/Empty.svelte';
  import Field from '../../components/Field.svelte';
  import PickList from '../../components/PickList.svelte';
  import { abbreviate } from '../../lib/format';
  import { links } from '../../lib/route';
  import { useWallets } from '../../state/context';

  const { onpick, onclose }: { onpick: (address: string) => void; onclose: () => void } = $props();
  const wallets = useWallets();
  let text = $state('');
  const found = $derived(wallets.contacts.filter(({ name }) => name.toLowerCase().includes(text.trim().toLowerCase())));
</script>

<Dialog title="Choose a contact" {onclose}>
  <Field label="Find a contact" placeholder="Name" bind:value={text} />
  {#if found.length === 0}<Empty icon="search" title="Nothing matches" />{/if}
  {#key text}
    <PickList label="Pages of contacts" items={found} onpick={({ address }) => onpick(address)}>
      {#snippet item({ name, address })}
        <strong><bdi>{name}</bdi></strong>
        <code class="note">{abbreviate(address)}</code>
      {/snippet}
    </PickList>
  {/key}
  <p><a href={links.contacts}>Open the address book</a></p>
</Dialog>
