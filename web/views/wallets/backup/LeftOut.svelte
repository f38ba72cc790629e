<!-- @component The records that a backup, or a restore from one, had to leave out. -->
<script lang="ts">
  import Notice from '../../../components/Notice.svelte';
  import { counted } from '../../../lib/format';

  const { skipped }: { skipped: string[] } = $props();
</script>

{#if skipped.length > 0}
  <Notice tone="warn" title="{counted(skipped.length, 'record')} had to be left out">
    {#each skipped as message, index (index)}<p>{message}</p>{/each}
  </Notice>
{/if}
