<script lang="ts">
  import App from '../../App.svelte';
  import type { Networks } from '../../state/networks.svelte';
  import Sites from './Sites.svelte';

  const { networks }: { networks: Networks } = $props();
</script>

<App {networks} {Sites} />
