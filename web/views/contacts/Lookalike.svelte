<!-- @component Warns that an address only looks like one that the user knows. -->
<script lang="ts">
  import type { Recognition } from '../../../workers/wallet';
  import Notice from '../../components/Notice.svelte';

  const { resembles }: { resembles: NonNullable<Recognition['resembles']> } = $props();
  const { kind, name, address } = $derived(resembles);
  const whose = $derived(
    { contact: `that of “${name}”`, paid: 'one that you have paid', own: 'one of your own' }[kind],
  );
</script>

<Notice tone="bad" title="This address looks like {whose}, but is another">
  <p>Thieves make such addresses, and wait for one to be copied. The address that you know is:</p>
  <code>{address}</code>
</Notice>
