<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import Field from '../../components/Field.svelte';
  import Pager from '../../components/Pager.svelte';
  import TokenRow from '../../components/TokenRow.svelte';
  import { counted } from '../../lib/format';
  import { tokensMatching, tokensOf } from '../../lib/tokens';
  import { useAccount } from '../../state/context';

  const PAGE_SIZE = 25;

  const account = useAccount();
  let text = $state('');
  let offset = $state(0);

  const assets = $derived(account.current.summary().assets);
  const tokens = $derived(tokensOf(assets));
  const found = $derived(tokensMatching(tokens, text));
</script>

<Card title="Tokens">
  {#snippet aside()}<span class="note" role="status">{counted(found.length, 'token')}</span>{/snippet}
  {#if tokens.length === 0}
    <Empty icon="token" title="No tokens">Native tokens and NFTs that are sent to this account appear here.</Empty>
  {:else}
    <Field
      label="Search the tokens"
      placeholder="Name, fingerprint or policy"
      hint="Anyone can mint a token of any name: go by the fingerprint. Quantities are in a token’s smallest unit."
      oninput={() => (offset = 0)}
      bind:value={text}
    />
    {#if found.length === 0}
      <Empty icon="search" title="Nothing matches">A fingerprint or a policy is found by how it begins.</Empty>
    {:else}
      <ul class="rows">
        {#each found.slice(offset, offset + PAGE_SIZE) as token (token.asset)}<li><TokenRow {token} whole /></li>{/each}
      </ul>
    {/if}
    <Pager label="Pages of tokens" total={found.length} size={PAGE_SIZE} bind:offset />
  {/if}
</Card>
