<!-- @component A disc with a token's initial, in a colour that follows from its id. It helps the eye, and proves nothing. -->
<script lang="ts">
  import { fingerprint, type TokenInfo } from '../../workers/wallet';

  const { info }: { info: TokenInfo } = $props();
  const initial = $derived(/[a-z\d]/i.exec(info.name ?? info.ticker ?? '')?.[0].toUpperCase() ?? '·');
  const hue = $derived(parseInt(fingerprint(info.asset).slice(-6), 36) % 360);
</script>

<span data-initial={info.resembles ? '!' : initial} style:--hue={hue} aria-hidden="true"></span>

<style>
  span {
    display: grid;
    flex: none;
    place-items: center;
    width: 2.25rem;
    height: 2.25rem;
    border-radius: 50%;
    background: light-dark(oklch(0.91 0.05 var(--hue)), oklch(0.35 0.05 var(--hue)));
    color: light-dark(oklch(0.36 0.08 var(--hue)), oklch(0.9 0.06 var(--hue)));
    font-family: var(--serif);
    font-size: 1.1rem;
    font-weight: 600;
  }

  span::before {
    content: attr(data-initial);
  }
</style>
