<script lang="ts">
  import { canSign } from '../../../workers/wallet';
  import { tick } from 'svelte';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import Empty from '../../components/Empty.svelte';
  import Field from '../../components/Field.svelte';
  import FormError from '../../components/FormError.svelte';
  import Icon from '../../components/Icon.svelte';
  import Notice from '../../components/Notice.svelte';
  import { links } from '../../lib/route';
  import { useAccount } from '../../state/context';
  import { Checkout } from './checkout.svelte';
  import ChosenOutputs from './ChosenOutputs.svelte';
  import { formOf, Recipient } from './form.svelte';
  import Pending from './Pending.svelte';
  import RecipientFields from './RecipientFields.svelte';
  import Review from './Review.svelte';
  import TransactionFile from './TransactionFile.svelte';

  const account = useAccount();
  const form = formOf(account.current);
  const checkout = new Checkout();
  let element = $state<HTMLFormElement>();

  const spendable = $derived(account.current.spending.spendable());
  const rewards = $derived(account.current.spending.stake()?.rewardBalance ?? '0');
  const held = $derived({ total: BigInt(account.current.summary().total), assets: spendable.assets });
  const readings = $derived(form.recipients.map((recipient) => recipient.read(account.current, held)));
  const several = $derived(form.recipients.length > 1);

  async function focusOn(selector: string) {
    await tick();
    element?.querySelector<HTMLElement>(selector)?.focus();
  }

  async function review(more?: { again: true }) {
    // The user may be quicker than the answer about a handle.
    const unanswered = form.recipients.filter(({ found }) => !found);
    await Promise.all(unanswered.map((recipient) => recipient.lookUpHandle(account.current)));
    form.tried = true;
    const intent = form.intent(readings);
    if (intent) void checkout.review('Review the payment', { ...intent, ...more }, form.origin());
    else void focusOn('[aria-invalid=true]');
  }

  function submit(event: Event) {
    event.preventDefault();
    void review();
  }

  function add() {
    form.recipients.push(new Recipient());
    void focusOn('fieldset:last-of-type textarea');
  }

  function remove(at: number) {
    form.recipients.splice(at, 1);
    void focusOn('fieldset:last-of-type textarea');
  }
</script>

<div class="stack narrow">
  <Pending />
  <Card title="Send">
    {#snippet aside()}
      <span class="muted">
        Spendable <Ada lovelace={spendable.lovelace} />{#if rewards !== '0'}, and <Ada lovelace={rewards} /> of rewards{/if}
      </span>
    {/snippet}
    {#if !canSign(account.current.wallet)}
      <Notice tone="calm" title="This wallet only watches">
        <p>
          You can prepare a transaction here, sign it where the keys are, and bring the signed file or its witness files
          back to send.
        </p>
      </Notice>
    {/if}
    {#if held.total === 0n && form.recipients[0]?.address === ''}
      <Empty icon="wallet" title="Nothing to send yet">
        Ada that this account receives can be sent from here.
        {#snippet actions()}
          <a class="button" href={links.wallet(account.current, 'receive')}><Icon name="in" />Receive ada</a>
        {/snippet}
      </Empty>
    {:else}
      <form class="stack" onsubmit={submit} oninput={() => (checkout.drafting.problem = null)} bind:this={element}>
        {#if form.inputs}<ChosenOutputs inputs={form.inputs} onclear={() => (form.inputs = undefined)} />{/if}
        {#each form.recipients as recipient, at (recipient)}
          <RecipientFields
            {recipient}
            reading={readings[at]!}
            held={held.assets}
            name={several ? `Recipient ${at + 1}` : 'Recipient'}
            everything={form.everything}
            tried={form.tried}
            onremove={several ? () => remove(at) : undefined}
          />
        {/each}
        <div class="spread">
          {#if !several}
            <label class="check"><input type="checkbox" bind:checked={form.everything} />Send everything</label>
          {/if}
          {#if !form.everything}
            <button type="button" class="button small" onclick={add}><Icon name="plus" />Add a recipient</button>
          {/if}
        </div>
        {#if form.everything}
          <p class="note">
            {#if form.inputs}
              All ada and tokens of the chosen outputs go to this address, less the fee.
            {:else}
              All ada and tokens go to this address, with any rewards that can be withdrawn, less the fee.
            {/if}
          </p>
        {/if}
        <Field
          label="Message"
          placeholder="Optional"
          hint="Anyone can read it, and it stays in the chain for good."
          rows={2}
          bind:value={form.message}
        />
        <FormError message={checkout.drafting.problem?.message} />
        <div class="actions">
          {#if checkout.drafting.errorOf('mayPayTwice')}
            <button type="button" class="button" onclick={() => review({ again: true })}>
              It is a separate payment
            </button>
          {/if}
          <button class="button primary" aria-disabled={checkout.drafting.busy}>Review</button>
        </div>
      </form>
    {/if}
  </Card>
  <TransactionFile />
</div>

<Review {checkout} />
