<!-- @component An output's datum, if it has one. -->
<script lang="ts">
  import type { OutputView } from '../../../workers/protocol';
  import Identifier from '../../components/Identifier.svelte';
  import CborData from './CborData.svelte';

  const { datum, datumHash }: Pick<OutputView, 'datum' | 'datumHash'> = $props();
</script>

{#if datumHash}<p class="note">Datum’s hash <Identifier text={datumHash} what="datum’s hash" /></p>{/if}
{#if datum}<CborData name="Datum" cbor={datum} />{/if}
