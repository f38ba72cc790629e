<!-- @component Shows a checkout's draft, takes the password, and then follows the transaction. Closed until it has one. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Dialog from '../../components/Dialog.svelte';
  import type { Checkout, Proposal } from './checkout.svelte';
  import Effects from './Effects.svelte';
  import Outcome from './Outcome.svelte';
  import Repeat from './Repeat.svelte';
  import Signing from './Signing.svelte';

  /** `about` says what the user should know of this kind of transaction. */
  const { checkout, about }: { checkout: Checkout; about?: Snippet<[Proposal]> } = $props();
  const { proposal } = $derived(checkout);
  const onclose = () => checkout.close();

  /** The focus starts in the password, which on a small screen would scroll the recipients out of sight. */
  function fromTheTop(element: HTMLElement) {
    requestAnimationFrame(() => element.closest('dialog')?.scrollTo(0, 0));
  }
</script>

{#if proposal}
  <Dialog title={checkout.gone ? 'Your transaction' : proposal.title} busy={checkout.sending.busy} {onclose}>
    {#if checkout.gone}
      <Outcome id={proposal.draft.id} {onclose} />
    {:else}
      <div class="stack" {@attach fromTheTop}>
        {@render about?.(proposal)}
        <Effects {...proposal} />
        <Repeat {checkout} {proposal} />
      </div>
      <Signing {checkout} draft={proposal.draft} />
    {/if}
  </Dialog>
{/if}
