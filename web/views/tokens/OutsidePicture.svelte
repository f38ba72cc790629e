<!-- @component Says what fetching a picture from outside the chain reveals, and does so only when the user asks. -->
<script lang="ts">
  import Field from '../../components/Field.svelte';
  import FormError from '../../components/FormError.svelte';
  import Notice from '../../components/Notice.svelte';
  import { gatewayKindOf, outsidePicture, outsideUrl } from '../../lib/pictures';
  import { Action } from '../../state/action.svelte';
  import { gateways, keepFetched } from './fetched.svelte';

  const { uri }: { uri: string } = $props();
  const action = new Action();
  const leaving = new AbortController();
  const kind = $derived(gatewayKindOf(uri));
  const url = $derived(outsideUrl(uri, kind ? gateways[kind] : ''));
  $effect(() => () => leaving.abort());

  async function fetchIt(wanted = uri) {
    if (url) keepFetched(wanted, await outsidePicture(url, leaving.signal));
  }
</script>

<Notice tone="calm" title="The picture is not in the chain">
  <p>
    If you fetch it, <strong>{url?.host ?? 'its host'}</strong> and any host that it redirects to learn your IP address and
    that you look at this NFT. Who holds the NFT is public, so they can link you to this wallet. Perdix cannot check what
    they send.
  </p>
  {#if kind}
    <Field
      label="{kind === 'ipfs' ? 'IPFS' : 'Arweave'} gateway"
      error={url ? undefined : 'Enter a web address, such as that of your own node.'}
      bind:value={gateways[kind]}
    />
  {/if}
  <FormError message={kind || url ? action.problem?.message : 'The picture’s address cannot be read.'} />
  {#snippet actions()}
    <button type="button" class="button" aria-disabled={action.busy || !url} onclick={() => action.run(fetchIt)}>
      {action.busy ? 'Fetching…' : 'Fetch the picture'}
    </button>
  {/snippet}
</Notice>
