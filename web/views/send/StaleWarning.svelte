<!-- @component Inside a form that sends: while the tip is old, the form cannot be submitted until that is `accepted`. -->
<script lang="ts">
  import Notice from '../../components/Notice.svelte';
  import { useSession } from '../../state/context';

  let { accepted = $bindable() }: { accepted: boolean } = $props();
  const session = useSession();
  const warning = $derived(session.warning('staleTip'));
</script>

{#if warning}
  <Notice tone="warn" title="Your chain may be out of date">
    <p>{warning} Payments from other devices since then are not shown.</p>
    <label class="check"><input type="checkbox" required bind:checked={accepted} />Send anyway</label>
  </Notice>
{/if}
