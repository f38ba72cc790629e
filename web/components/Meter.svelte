<!-- @component A progress bar, barred like a partridge's flank. -->
<script lang="ts">
  const { fraction, label, strong = false }: { fraction: number; label: string; strong?: boolean } = $props();
</script>

<div class="track" role="progressbar" aria-label={label} aria-valuenow={Math.floor(fraction * 100)}>
  <div class={['fill', { strong }]} style:width="{fraction * 100}%"></div>
</div>

<style>
  .track {
    height: 0.8rem;
    background: var(--line);
    mask: var(--barring);
  }

  .fill {
    height: 100%;
    background: var(--gauge);
    forced-color-adjust: none;
  }

  .strong {
    background: var(--accent);
  }
</style>
