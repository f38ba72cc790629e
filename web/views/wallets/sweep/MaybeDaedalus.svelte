<!-- @component For a wallet of 12 words that shows nothing. They may be those of a Daedalus wallet of the Byron era. -->
<script lang="ts">
  import Notice from '../../../components/Notice.svelte';
  import { links } from '../../../lib/route';
</script>

<Notice tone="warn" title="Are these 12 words from an old Daedalus wallet?">
  <p>
    Before August 2020, Daedalus made other keys from them, so its funds do not show here. Perdix can find and move
    them.
  </p>
  {#snippet actions()}<a class="button" href={links.sweep}>Look for Daedalus funds</a>{/snippet}
</Notice>
