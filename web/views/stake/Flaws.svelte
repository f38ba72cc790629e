<!-- @component What the user should know of a pool or a DRep before delegating to it. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';

  const { flaws }: { flaws: { title: string; text: string; grave?: boolean }[] } = $props();
</script>

{#each flaws as { title, text, grave } (title)}<Notice tone={grave ? 'bad' : 'warn'} {title}>
    <p>{text}</p>
  </Notice>{/each}
