<!-- @component Dark on light in both themes, since many scanners cannot read the reverse. -->
<script lang="ts">
  import { qrCode } from '../lib/qr';

  const { text, what }: { text: string; what: string } = $props();
  const { size, path } = $derived(qrCode(text));
</script>

<svg viewBox="0 0 {size} {size}" role="img" aria-label="QR code of the {what}" shape-rendering="crispEdges">
  <rect width={size} height={size} fill="#fff" />
  <path d={path} fill="#15191b" />
</svg>

<style>
  svg {
    display: block;
    width: min(15.5rem, 100%);
    margin-inline: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    forced-color-adjust: none;
  }
</style>
