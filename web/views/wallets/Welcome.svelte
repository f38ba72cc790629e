<script lang="ts">
  import Heading from '../../components/Heading.svelte';
  import WaysToAdd from './add/WaysToAdd.svelte';
  import Incomplete from './Incomplete.svelte';
</script>

<Heading title="Welcome to Perdix">
  Your keys stay on this device, and so does the checking: no server tells you what you own, or learns it.
</Heading>
<WaysToAdd />
<Incomplete>You can add a wallet now. It fills in as the chain is checked.</Incomplete>
