<!-- @component Appears only after a moment, since most answers come sooner. -->
<script lang="ts">
  const { text = 'Reading the chain…' }: { text?: string } = $props();
</script>

<p class="muted" role="status">{text}</p>

<style>
  p {
    padding-block: 3rem;
    text-align: center;
    animation: appear 0.3s 0.25s backwards;
  }

  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
