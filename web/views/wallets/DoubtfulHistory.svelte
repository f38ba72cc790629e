<!-- @component A history that release 0.1.0 may have left incomplete, and the rescan that settles it. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import Rescan from './Rescan.svelte';
</script>

<Notice tone="warn" title="Some transactions may be missing">
  <p>
    An earlier version of Perdix could miss an address that was paid and emptied far ahead of the others. One rescan
    checks the history, which stays in view meanwhile.
  </p>
  <Rescan />
</Notice>
