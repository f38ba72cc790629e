<!-- @component An NFT's picture in a square, or why there is none. It makes no request. -->
<script lang="ts">
  import type { Nft } from '../../../workers/wallet';
  import Icon from '../../components/Icon.svelte';
  import { onChainPicture } from '../../lib/pictures';
  import { fetched } from './fetched.svelte';

  const ABSENCES = { none: 'No metadata', notKept: 'Metadata not on this device', ambiguous: 'Conflicting metadata' };

  const { metadata, alt }: { metadata: Nft['metadata']; alt: string } = $props();
  const picture = $derived(typeof metadata === 'string' ? null : metadata.picture);
  // A string, so that a new block with the same picture does not draw it again.
  const onChainUri = $derived(picture?.onChain ? picture.uri : undefined);
</script>

{#snippet absent(text: string)}
  <span class="absent note"><Icon name={picture ? 'eye' : 'token'} />{text}</span>
{/snippet}

<span class="frame">
  {#if onChainUri}
    {#await onChainPicture(onChainUri) then src}
      <img {src} {alt} />
    {:catch}
      {@render absent('The picture is damaged or too large')}
    {/await}
  {:else if picture && fetched.has(picture.uri)}
    <img src={fetched.get(picture.uri)} {alt} />
  {:else if picture}
    {@render absent('Picture not fetched')}
  {:else}
    {@render absent(typeof metadata === 'string' ? ABSENCES[metadata] : 'No picture')}
  {/if}
</span>

<style>
  .frame {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    aspect-ratio: 1;
    overflow: clip;
    border-radius: 0.5rem;
    background: var(--sunken);
  }

  img {
    width: 100%;
    height: 100%;
    object-fit: contain;
  }

  .absent {
    display: grid;
    gap: 0.4rem;
    place-content: center;
    justify-items: center;
    padding: 0.75rem;
    text-align: center;
  }
</style>
