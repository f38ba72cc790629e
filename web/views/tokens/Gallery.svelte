<!-- @component The account's NFTs. Only the metadata of the page that is open is read. -->
<script lang="ts">
  import { fingerprint, formatInteger, hasLabel } from '../../../workers/wallet';
  import Answer from '../../components/Answer.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Empty from '../../components/Empty.svelte';
  import Pager from '../../components/Pager.svelte';
  import { abbreviate, counted } from '../../lib/format';
  import { gatewayKindOf } from '../../lib/pictures';
  import { isSingle, type Token } from '../../lib/tokens';
  import { useAccount } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import { fetched } from './fetched.svelte';
  import NftDialog from './NftDialog.svelte';
  import NftName from './NftName.svelte';
  import NftPicture from './NftPicture.svelte';
  import OutsidePictures from './OutsidePictures.svelte';

  const PAGE_SIZE = 24;
  /** An edition of several copies looks like a currency until its metadata is read, which is done for this many. */
  const MOST_EDITIONS = 200;

  const { tokens }: { tokens: Token[] } = $props();
  const account = useAccount();
  let offset = $state(0);
  let opened = $state<string>();
  /** The pictures that the user is being asked about. */
  let wanted = $state.raw<string[]>();

  const read = (list: Token[]) =>
    account.current.tokens.nfts(
      account.current,
      list.map(({ asset }) => asset),
    );
  const namesOf = (list: Token[]) => list.map(({ asset }) => asset).join();

  const possible = $derived(tokens.filter(({ asset }) => !hasLabel(asset, 'fungible', 'reference')));
  const several = $derived(possible.filter((token) => !isSingle(token)).slice(0, MOST_EDITIONS));
  const severalNames = $derived(namesOf(several));
  const editions = new Query(
    async () => (await read(several)).flatMap(({ asset, metadata }) => (typeof metadata === 'string' ? [] : [asset])),
    { subject: () => severalNames, seldom: true },
  );
  const all = $derived(possible.filter((token) => isSingle(token) || editions.answer?.includes(token.asset)));
  const page = $derived(all.slice(offset, offset + PAGE_SIZE));
  const pageNames = $derived(namesOf(page));
  const query = new Query(() => read(page), { subject: () => pageNames, seldom: true });
  const chosen = $derived(query.answer?.find(({ asset }) => asset === opened));
  // A picture on a website is fetched only by itself, since anyone can send the user an NFT that names their own host.
  const unfetched = $derived(
    [
      ...new Set(
        query.answer?.flatMap(({ metadata }) => (typeof metadata === 'string' ? [] : (metadata.picture?.uri ?? []))),
      ),
    ].filter((uri) => gatewayKindOf(uri) && !fetched.has(uri)),
  );
</script>

<Answer {query}>
  {#if all.length === 0 && editions.answer}
    <Empty icon="token" title="No NFTs">NFTs that are sent to this account appear here.</Empty>
  {/if}
  {#if unfetched.length > 1}
    <p class="spread">
      <span class="muted">{counted(unfetched.length, 'picture')} on this page are on IPFS or Arweave.</span>
      <button type="button" class="button small" aria-haspopup="dialog" onclick={() => (wanted = unfetched)}>
        Fetch them
      </button>
    </p>
  {/if}
  <ul aria-label="NFTs">
    {#each query.answer ?? [] as nft (nft.asset)}
      {const copies = $derived(page.find(({ asset }) => asset === nft.asset)?.quantity ?? 1n)}
      <li>
        <button type="button" aria-haspopup="dialog" onclick={() => (opened = nft.asset)}>
          <NftPicture metadata={nft.metadata} alt="" />
          <span class="name"><NftName {nft} />{copies > 1n ? ` × ${formatInteger(copies)}` : ''}</span>
          <code class="note">{abbreviate(fingerprint(nft.asset), 4)}</code>
        </button>
      </li>
    {/each}
  </ul>
  <Pager label="Pages of NFTs" total={all.length} size={PAGE_SIZE} bind:offset />
</Answer>

{#if chosen}<NftDialog nft={chosen} onclose={() => (opened = undefined)} />{/if}
{#if wanted}
  <Dialog title="Fetch {counted(wanted.length, 'picture')}" onclose={() => (wanted = undefined)}>
    <OutsidePictures uris={wanted} ondone={() => (wanted = undefined)} />
  </Dialog>
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(11rem, 45%), 1fr));
    gap: var(--gap);
  }

  li button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    width: 100%;
    height: 100%;
    padding: 0.45rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    text-align: start;
  }

  li button:hover {
    border-color: var(--accent);
  }

  .name {
    margin-top: 0.5rem;
    font-weight: 600;
  }

  .name,
  code {
    padding-inline: 0.2rem;
  }
</style>
