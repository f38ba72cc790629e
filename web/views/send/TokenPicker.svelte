<script lang="ts">
  import type { Assets } from '../../../workers/protocol';
  import { fingerprint } from '../../../workers/wallet';
  import Dialog from '../../components/Dialog.svelte';
  import Empty from '../../components/Empty.svelte';
  import Field from '../../components/Field.svelte';
  import Pager from '../../components/Pager.svelte';
  import TokenAmount from '../../components/TokenAmount.svelte';
  import TokenName from '../../components/TokenName.svelte';
  import { abbreviate } from '../../lib/format';
  import { holdingsOf, tokensMatching } from '../../lib/tokens';
  import { useWallets } from '../../state/context';

  const PAGE_SIZE = 6;

  const { assets, onpick, onclose }: { assets: Assets; onpick: (asset: string) => void; onclose: () => void } =
    $props();
  const wallets = useWallets();
  let text = $state('');
  let offset = $state(0);
  const tokens = $derived(holdingsOf(assets));
  const found = $derived(tokensMatching(tokens, text, wallets.tokens));
</script>

<Dialog title="Add a token" {onclose}>
  <Field
    label="Find a token"
    placeholder="Name, ticker, fingerprint or policy"
    hint="Anyone can mint a token of any name: go by the fingerprint."
    oninput={() => (offset = 0)}
    bind:value={text}
  />
  {#if found.length === 0}
    <Empty icon="search" title="Nothing matches" />
  {:else}
    <ul>
      {#each found.slice(offset, offset + PAGE_SIZE) as token (token.asset)}
        {const info = $derived(wallets.tokens.info(token.asset))}
        <li>
          <button type="button" class="spread" onclick={() => onpick(token.asset)}>
            <span class="name">
              <span><TokenName {info} /></span>
              <code class="note">{abbreviate(fingerprint(token.asset))}</code>
            </span>
            <TokenAmount {info} quantity={token.quantity} />
          </button>
        </li>
      {/each}
    </ul>
  {/if}
  <Pager label="Pages of tokens" total={found.length} size={PAGE_SIZE} bind:offset />
</Dialog>

<style>
  li {
    border-top: 1px solid var(--line);
  }

  button {
    width: 100%;
    padding: 0.6rem;
    border: 0;
    border-radius: 0.5rem;
    background: none;
    text-align: start;
  }

  button:hover {
    background: var(--sunken);
  }

  .name {
    display: grid;
    min-width: 0;
  }
</style>
