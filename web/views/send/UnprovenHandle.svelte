<!-- @component A false snapshot can put a handle at any address, so until the proof ends, paying one is a risk of its own. -->
<script lang="ts">
  import { voucherOf } from '../../../workers/client';
  import Notice from '../../components/Notice.svelte';
  import { useSession } from '../../state/context';

  const session = useSession();
</script>

{#if session.provisional}
  <Notice tone="warn" title="Confirm the address with the recipient">
    <p>
      Until the head start is proven, who holds a handle rests on the word of {voucherOf(session.provisional)}. A false
      snapshot could lead this payment to someone else.
    </p>
  </Notice>
{/if}
