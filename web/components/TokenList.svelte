<!-- @component Tokens with their policies: anyone can mint any name, so only the policy says whose a token is. -->
<script lang="ts">
  import type { Assets } from '../../workers/types';
  import { formatInteger } from '../lib/amounts';
  import { abbreviate } from '../lib/format';
  import { tokensOf } from '../lib/tokens';
  import CopyButton from './CopyButton.svelte';
  import Rows from './Rows.svelte';
  import TokenName from './TokenName.svelte';

  const { assets, signed = false }: { assets: Assets; signed?: boolean } = $props();
</script>

<Rows items={tokensOf(assets)} first={6}>
  {#snippet row(token)}
    <div class="spread">
      <div>
        <TokenName {token} />
        <div class="note policy">
          Policy&nbsp;<code title={token.policy}>{abbreviate(token.policy, 6)}</code>
          <CopyButton text={token.asset} what="token’s policy and name" />
        </div>
      </div>
      <strong>{formatInteger(token.quantity, signed)}</strong>
    </div>
  {/snippet}
</Rows>

<style>
  .policy {
    display: flex;
    gap: 0.15rem;
    align-items: center;
  }
</style>
