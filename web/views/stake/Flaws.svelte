<!-- @component What the user should know of a pool or a DRep before delegating to it. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';

  const { flaws }: { flaws: { title: string; text: string }[] } = $props();
</script>

{#each flaws as { title, text } (title)}<Notice tone="warn" {title}><p>{text}</p></Notice>{/each}
