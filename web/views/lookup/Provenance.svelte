<!-- @component Says what has been checked of a pool's or a DRep's own description, or why there is none. -->
<script lang="ts">
  const { stated, found }: { stated: boolean; found: boolean } = $props();
</script>

<p class="note">
  {#if found}
    These are its own words. This device has checked that they have the hash which it registered in the ledger. Nobody
    has checked that they are true.
  {:else if stated}
    It has registered the hash of a description, but no source has given a readable one with that hash. Any other is
    refused.
  {:else}
    It has registered no name or description.
  {/if}
</p>
