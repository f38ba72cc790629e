<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import Field from '../../components/Field.svelte';
  import Pager from '../../components/Pager.svelte';
  import Segments from '../../components/Segments.svelte';
  import TokenRow from '../../components/TokenRow.svelte';
  import { counted } from '../../lib/format';
  import { holdingsOf } from '../../lib/tokens';
  import { useAccount, useWallets } from '../../state/context';
  import Gallery from './Gallery.svelte';
  import { useTokenSearch } from './search.svelte';
  import TokenDialog from './TokenDialog.svelte';

  const PAGE_SIZE = 25;
  const VIEWS = { list: 'All tokens', gallery: 'NFTs' };

  const [account, wallets] = [useAccount(), useWallets()];
  let view = $state<keyof typeof VIEWS>('list');
  let text = $state('');
  let offset = $state(0);
  let opened = $state<string>();

  const assets = $derived(account.current.summary().assets);
  const tokens = $derived(holdingsOf(assets, wallets));
  const found = $derived.by(
    useTokenSearch(
      () => tokens,
      () => text,
    ),
  );
  const chosen = $derived(tokens.find(({ asset }) => asset === opened));
</script>

<Card title="Tokens">
  {#snippet aside()}
    {#if tokens.length > 0}<Segments label="Show" options={VIEWS} bind:value={view} />{/if}
  {/snippet}
  {#if tokens.length === 0}
    <Empty icon="token" title="No tokens">Native tokens and NFTs that are sent to this account appear here.</Empty>
  {:else}
    <Field
      label="Search the tokens"
      placeholder="Name, ticker, fingerprint or policy"
      hint="Anyone can mint a token of any name: go by the fingerprint."
      oninput={() => (offset = 0)}
      bind:value={text}
    />
    <span class="spoken" role="status">{view === 'list' ? counted(found.length, 'token') : ''}</span>
    {#if found.length === 0}
      <Empty icon="search" title="Nothing matches">A fingerprint or a policy is found by how it begins.</Empty>
    {:else if view === 'gallery'}
      <Gallery tokens={found} />
    {:else}
      <ul class="rows">
        {#each found.slice(offset, offset + PAGE_SIZE) as token (token.asset)}
          <li><TokenRow {token} brief onopen={() => (opened = token.asset)} /></li>
        {/each}
      </ul>
      <Pager label="Pages of tokens" total={found.length} size={PAGE_SIZE} bind:offset />
    {/if}
  {/if}
</Card>

{#if chosen}<TokenDialog token={chosen} onclose={() => (opened = undefined)} />{/if}
