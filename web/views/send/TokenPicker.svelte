<script lang="ts">
  import type { Assets } from '../../../workers/protocol';
  import { fingerprint } from '../../../workers/wallet';
  import Dialog from '../../components/Dialog.svelte';
  import Empty from '../../components/Empty.svelte';
  import Field from '../../components/Field.svelte';
  import PickList from '../../components/PickList.svelte';
  import TokenAmount from '../../components/TokenAmount.svelte';
  import TokenName from '../../components/TokenName.svelte';
  import { abbreviate } from '../../lib/format';
  import { holdingsOf } from '../../lib/tokens';
  import { useWallets } from '../../state/context';
  import { useTokenSearch } from '../tokens/search.svelte';

  const { assets, onpick, onclose }: { assets: Assets; onpick: (asset: string) => void; onclose: () => void } =
    $props();
  const wallets = useWallets();
  let text = $state('');
  const tokens = $derived(holdingsOf(assets, wallets));
  const found = $derived.by(
    useTokenSearch(
      () => tokens,
      () => text,
    ),
  );
</script>

<Dialog title="Add a token" {onclose}>
  <Field
    label="Find a token"
    placeholder="Name, ticker, fingerprint or policy"
    hint="Anyone can mint a token of any name: go by the fingerprint."
    bind:value={text}
  />
  {#if found.length === 0}<Empty icon="search" title="Nothing matches" />{/if}
  {#key text}
    <PickList label="Pages of tokens" items={found} onpick={({ asset }) => onpick(asset)}>
      {#snippet item({ asset, quantity })}
        {const info = $derived(wallets.tokens.info(asset))}
        <span class="name">
          <span><TokenName {info} /></span>
          <code class="note">{abbreviate(fingerprint(asset))}</code>
        </span>
        <TokenAmount {info} {quantity} />
      {/snippet}
    </PickList>
  {/key}
</Dialog>

<style>
  .name {
    display: grid;
    min-width: 0;
  }
</style>
