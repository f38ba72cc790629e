<!-- @component Creates the wallet that gets the funds, and then returns to them. -->
<script lang="ts">
  import { provideSetup } from '../add/adding';
  import Create from '../add/Create.svelte';

  const { onleave }: { onleave: () => void } = $props();
  provideSetup({ leave: () => onleave() });
</script>

<Create />
