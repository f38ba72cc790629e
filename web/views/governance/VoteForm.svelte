<!-- @component Asks how the account votes on an action, as a DRep. -->
<script lang="ts">
  import type { GovernanceAction, VoteChoice } from '../../../workers/protocol';
  import Choice from '../../components/Choice.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import FormError from '../../components/FormError.svelte';
  import { useWallets } from '../../state/context';
  import type { Checkout } from '../send/checkout.svelte';
  import { AnchorForm } from './anchor-form.svelte';
  import AnchorFields from './AnchorFields.svelte';
  import { summaryOf } from './wording';

  const CHOICES = {
    yes: { title: 'Yes', summary: 'Your voting stake counts for it.' },
    no: { title: 'No', summary: 'Your voting stake counts against it.' },
    abstain: { title: 'Abstain', summary: 'Your voting stake is left out of the count.' },
  };

  const { action, checkout, onclose }: { action: GovernanceAction; checkout: Checkout; onclose: () => void } = $props();
  const wallets = useWallets();
  const title = $derived(wallets.names.anchor(action.anchor.hash)?.title);
  const form = new AnchorForm();
  /** Nothing is chosen for the user. */
  let choice = $state('' as VoteChoice);
  let unchosen = $state(false);

  function review(event: Event) {
    event.preventDefault();
    unchosen = !choice;
    const reasons = form.read();
    if (!reasons || unchosen) return;
    const vote = { action: action.id, choice, ...reasons };
    void checkout.review('Cast your vote', { vote }, { clear: onclose, restore() {} });
  }
</script>

{#if !checkout.proposal}
  <Dialog title="Vote as a DRep" {onclose}>
    <form class="stack" onsubmit={review}>
      <p class="lines">
        {#if title}<strong><bdi>{title}</bdi></strong><br />{/if}{summaryOf(action.content)}.
      </p>
      <fieldset>
        <legend class="spoken">Your vote</legend>
        <Choice options={CHOICES} bind:value={choice} compact />
      </fieldset>
      <details>
        <summary>Link to your reasons (optional)</summary>
        <div class="stack"><AnchorFields {form} /></div>
      </details>
      <FormError message={unchosen && !choice ? 'Choose yes, no or abstain.' : checkout.drafting.problem?.message} />
      <div class="actions">
        <button type="button" class="button" onclick={onclose}>Cancel</button>
        <button class="button primary" aria-disabled={checkout.drafting.busy}>Review</button>
      </div>
    </form>
  </Dialog>
{/if}
