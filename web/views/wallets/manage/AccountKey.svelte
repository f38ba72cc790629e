<script lang="ts">
  import Dialog from '../../../components/Dialog.svelte';
  import Identifier from '../../../components/Identifier.svelte';
  import QrCode from '../../../components/QrCode.svelte';
  import type { DialogProps } from './dialog';

  const { info, onclose }: DialogProps = $props();
  const [shelley = '', byron] = $derived(info.owner.split('+'));
</script>

<Dialog title="Account key" {onclose}>
  <p>It cannot spend. But whoever has it sees every address and payment of this account, past and future.</p>
  <QrCode text={shelley} what="account key" />
  <Identifier text={shelley} what="account key" whole />
  {#if byron}
    <details>
      <summary>With Byron addresses</summary>
      <p class="note">Perdix takes these two keys as one ID, and then also finds the addresses that start with Ae2.</p>
      <Identifier text={info.owner} what="pair of keys" whole />
    </details>
  {/if}
</Dialog>
