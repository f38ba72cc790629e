<!-- @component One NFT: its picture, what its minter says of it, and where that was found. -->
<script lang="ts">
  import { fingerprint, type Nft } from '../../../workers/wallet';
  import Dialog from '../../components/Dialog.svelte';
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Notice from '../../components/Notice.svelte';
  import { policyOf } from '../../lib/tokens';
  import { fetched } from './fetched.svelte';
  import NftName from './NftName.svelte';
  import NftPicture from './NftPicture.svelte';
  import OutsidePictures from './OutsidePictures.svelte';
  import SendToken from './SendToken.svelte';

  const ABSENCES = {
    none: 'No transaction that minted it has metadata for it.',
    notKept:
      'Its metadata may be in the transaction that minted it, which this device does not have. A device that keeps ' +
      'only wallets has the transactions of your own wallets, and one that began at a snapshot has those after it.',
    ambiguous: 'It has more than one CIP-68 reference token, so nothing says which datum describes it.',
  };

  const { nft, onclose }: { nft: Nft; onclose: () => void } = $props();
  const { asset, metadata } = $derived(nft);
  const known = $derived(typeof metadata === 'string' ? undefined : metadata);
  const outside = $derived(known?.picture && !known.picture.onChain ? known.picture.uri : undefined);
</script>

<Dialog title="NFT" {onclose}>
  {#if outside && !fetched.has(outside)}
    <OutsidePictures uris={[outside]} />
  {:else if known?.picture}
    <div class="picture"><NftPicture {metadata} alt="The NFT’s picture" /></div>
  {/if}
  <h3><NftName {nft} /></h3>
  {#if typeof metadata === 'string'}<Notice tone="calm"><p>{ABSENCES[metadata]}</p></Notice>{/if}
  {#if known?.description}<p class="text" dir="auto">{known.description}</p>{/if}
  {#if known?.traits.length}
    <ul class="cluster" aria-label="Traits">
      {#each known.traits as [name, value], at (at)}
        <li class="text"><bdi class="note">{name}</bdi> <bdi>{value}</bdi></li>
      {/each}
    </ul>
  {/if}
  <dl>
    <Fact name="Fingerprint"><Identifier text={fingerprint(asset)} what="token’s fingerprint" /></Fact>
    <Fact name="Policy"><Identifier text={policyOf(asset)} what="policy’s id" /></Fact>
    {#if known}
      <Fact name="Standard">{known.standard}</Fact>
      <Fact name="Described in">
        <Identifier text={known.tx} what="transaction’s id" />
      </Fact>
      {#if known.picture}<Fact name="Picture">{outside ? 'Outside the chain, unverified' : 'In the chain'}</Fact>{/if}
      {#if known.files.length > 0}<Fact name="Files, not opened"><bdi>{known.files.join(', ')}</bdi></Fact>{/if}
    {/if}
  </dl>
  <p class="note">
    Anyone can mint a copy of a name and a picture: go by the policy.
    {#if known && !known.latest}This device does not know every mint, so a later one may have changed this.{/if}
  </p>
  <div class="actions"><SendToken {asset} /></div>
</Dialog>

<style>
  .picture {
    justify-self: center;
    width: min(100%, 17rem);
  }

  h3 {
    font-family: var(--serif);
    font-size: 1.3rem;
  }

  .text {
    overflow: clip;
    overflow-wrap: anywhere;
  }

  li {
    display: grid;
    padding: 0.3rem 0.7rem;
    border-radius: 0.5rem;
    background: var(--sunken);
  }
</style>
