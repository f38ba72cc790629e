<!--
@component A dialog that asks what a DRep's transaction is to say, with the document that it may link to. It gives way to
the review. `onreview` gets that document's anchor, if one was typed.
-->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Anchor } from '../../../workers/protocol';
  import Dialog from '../../components/Dialog.svelte';
  import FormError from '../../components/FormError.svelte';
  import type { Checkout } from '../send/checkout.svelte';
  import { AnchorForm } from './anchor-form.svelte';
  import AnchorFields from './AnchorFields.svelte';

  interface Props {
    title: string;
    /** What the linked document is, and the anchor that the form starts with. */
    document: { title: string; text: string; anchor?: Anchor | null; open?: boolean };
    checkout: Checkout;
    error?: string | undefined;
    onreview: (linked: { anchor?: Anchor }) => void;
    onclose: () => void;
    children: Snippet;
  }

  const { title, document, checkout, error, onreview, onclose, children }: Props = $props();
  // svelte-ignore state_referenced_locally
  const form = new AnchorForm(document.anchor);
  // svelte-ignore state_referenced_locally
  let open = $state(document.open ?? false);

  function review(event: Event) {
    event.preventDefault();
    const linked = form.read();
    if (linked) onreview(linked);
    // The reason is shown under its field, which the user may have folded away.
    else open = true;
  }
</script>

{#if !checkout.proposal}
  <Dialog {title} {onclose}>
    <form class="stack" onsubmit={review}>
      {@render children()}
      <details bind:open>
        <summary>{document.title} (optional)</summary>
        <div class="stack">
          <p class="note">{document.text}</p>
          <AnchorFields {form} />
        </div>
      </details>
      <FormError message={error ?? checkout.drafting.problem?.message} />
      <div class="actions">
        <button type="button" class="button" onclick={onclose}>Cancel</button>
        <button class="button primary" aria-disabled={checkout.drafting.busy}>Review</button>
      </div>
    </form>
  </Dialog>
{/if}
