<!-- @component Says what has been checked of a pool's or a DRep's own description, or why there is none. -->
<script lang="ts">
  const { stated, found }: { stated: boolean; found: boolean } = $props();
</script>

<p class="note">
  {#if found}
    This is its own text. It matches the hash in the ledger, which does not make it true.
  {:else if stated}
    No source has a readable description that matches the hash in the ledger, so none is shown.
  {:else}
    It has registered no name or description.
  {/if}
</p>
