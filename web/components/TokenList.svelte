<script lang="ts">
  import type { Assets } from '../../workers/protocol';
  import { tokensOf } from '../lib/tokens';
  import Rows from './Rows.svelte';
  import TokenRow from './TokenRow.svelte';

  const { assets, signed = false, exact = false }: { assets: Assets; signed?: boolean; exact?: boolean } = $props();
</script>

<Rows items={tokensOf(assets)} first={6}>
  {#snippet row(token)}<TokenRow {token} {signed} {exact} />{/snippet}
</Rows>
