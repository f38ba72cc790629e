<!-- @component Asks how the account votes on an action, as a DRep. -->
<script lang="ts">
  import type { Anchor, GovernanceAction, VoteChoice } from '../../../workers/protocol';
  import Choice from '../../components/Choice.svelte';
  import { useWallets } from '../../state/context';
  import type { Checkout } from '../send/checkout.svelte';
  import AnchoredForm from './AnchoredForm.svelte';
  import { summaryOf } from './wording';

  const CHOICES = {
    yes: { title: 'Yes', summary: 'Your voting stake counts for it.' },
    no: { title: 'No', summary: 'Your voting stake counts against it.' },
    abstain: { title: 'Abstain', summary: 'Your voting stake is left out of the count.' },
  };
  const REASONS = {
    title: 'Link to your reasons',
    text: 'A document that you have published, for your delegators to read.',
  };

  const { action, checkout, onclose }: { action: GovernanceAction; checkout: Checkout; onclose: () => void } = $props();
  const wallets = useWallets();
  const title = $derived(wallets.names.anchor(action.anchor.hash)?.title);
  /** Nothing is chosen for the user. */
  let choice = $state('' as VoteChoice);
  let unchosen = $state(false);
  const error = $derived(unchosen && !choice ? 'Choose yes, no or abstain.' : undefined);

  function onreview(reasons: { anchor?: Anchor }) {
    unchosen = !choice;
    if (unchosen) return;
    const vote = { action: action.id, choice, ...reasons };
    void checkout.review('Cast your vote', { vote }, { clear: onclose, restore() {} });
  }
</script>

<AnchoredForm title="Vote as a DRep" document={REASONS} {checkout} {error} {onreview} {onclose}>
  <p class="lines">
    {#if title}<strong><bdi>{title}</bdi></strong><br />{/if}{summaryOf(action.content)}.
  </p>
  <fieldset>
    <legend class="spoken">Your vote</legend>
    <Choice options={CHOICES} bind:value={choice} compact />
  </fieldset>
</AnchoredForm>
