<!-- @component What went wrong with a form as a whole, if anything. -->
<script lang="ts">
  const { message }: { message: string | undefined } = $props();
</script>

{#if message}<p class="error" role="alert">{message}</p>{/if}
