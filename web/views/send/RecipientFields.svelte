<!-- @component One recipient of the send form. A field's error waits until the user has left the field. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { Assets } from '../../../workers/protocol';
  import { adaText } from '../../../workers/wallet';
  import Field from '../../components/Field.svelte';
  import Icon from '../../components/Icon.svelte';
  import { useAccount, useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import AddressHelp from '../contacts/AddressHelp.svelte';
  import type { Attempt, Reading, Recipient } from './form.svelte';
  import TokenField from './TokenField.svelte';
  import TokenPicker from './TokenPicker.svelte';

  interface Props {
    recipient: Recipient;
    reading: Reading;
    held: Assets;
    name: string;
    everything: boolean;
    tried: boolean;
    onremove?: () => void;
  }

  const { recipient, reading, held, name, everything, tried, onremove }: Props = $props();
  const [account, session] = [useAccount(), useSession()];
  const left = new SvelteSet<string>();
  let picking = $state(false);

  // Each new block may move a handle.
  new Query(() => recipient.lookUpHandle(account.current), { subject: () => recipient.address });

  const to = $derived(reading.address.value);
  const addressHint = $derived.by(() => {
    if (!to || reading.handle) return undefined;
    if (to.payment?.script) return 'This is a script’s address. What is sent without a datum may be lost for good.';
    if (account.current.owns(to.address)) return 'This address is this account’s own.';
    return to.kind === 'byron' ? 'A Byron address of this network.' : 'A valid address of this network.';
  });
  const amountHint = $derived.by(() => {
    if (recipient.tokens.length === 0) return undefined;
    const least = reading.minimum === undefined ? '' : `, ${adaText(reading.minimum)} ${session.ticker}`;
    return `Tokens travel with some ada. Leave this empty to send the minimum${least}.`;
  });
  const others = $derived(
    Object.fromEntries(Object.entries(held).filter(([asset]) => !recipient.tokens.some((it) => it.asset === asset))),
  );

  const checked = (field: string, text: string, attempt: Attempt<unknown> | undefined) => ({
    error: tried || (left.has(field) && text.trim() !== '') ? attempt?.error : undefined,
    onblur: () => leave(field),
  });

  /** An error that appeared in the middle of a click would move the button from under the pointer. */
  function leave(field: string) {
    if (!document.querySelector(':active')) left.add(field);
    else addEventListener('pointerup', () => setTimeout(() => left.add(field)), { once: true });
  }

  function pick(asset: string) {
    recipient.addToken(account.current.tokens.info(asset), held[asset]);
    picking = false;
  }
</script>

<fieldset class={['stack', { framed: onremove }]} aria-label={name}>
  {#if onremove}
    <div class="spread">
      <h3>{name}</h3>
      <button type="button" class="link" aria-label="Remove {name.toLowerCase()}" onclick={onremove}>Remove</button>
    </div>
  {/if}
  <div class="address">
    <Field
      label="Address"
      placeholder="Address, $handle or payment link"
      rows={2}
      hint={addressHint}
      {...checked('address', recipient.address, reading.address)}
      bind:value={() => recipient.address, (text) => recipient.enter(text, account.current.parameters)}
    />
    <div role="status">
      {#if to && reading.handle}
        <p class="resolved">
          <span class="note">
            In the verified chain,
            <strong>{reading.handle}</strong>
            leads to
            {account.current.owns(to.address) ? 'this account’s own address' : 'this address'}:
          </span>
          <code>{to.address}</code>
        </p>
      {/if}
    </div>
    <AddressHelp
      address={reading.handle ? undefined : to?.address}
      isEmpty={recipient.address.trim() === ''}
      onpick={(address) => (recipient.address = address)}
    />
  </div>
  {#if !everything}
    <Field
      label="Amount"
      inputmode="decimal"
      placeholder="0.00"
      hint={amountHint}
      {...checked('amount', recipient.ada, reading.lovelace)}
      bind:value={recipient.ada}
    >
      {#snippet end()}<span class="muted">{session.ticker}</span>{/snippet}
    </Field>
    {#each recipient.tokens as token, at (token.asset)}
      <TokenField
        {token}
        held={held[token.asset]}
        {...checked(token.asset, token.text, reading.quantities[at])}
        onremove={() => recipient.tokens.splice(at, 1)}
      />
    {/each}
    {#if Object.keys(others).length > 0}
      <div>
        <button type="button" class="button small" onclick={() => (picking = true)}>
          <Icon name="token" />Add a token
        </button>
      </div>
    {/if}
  {/if}
</fieldset>

{#if picking}<TokenPicker assets={others} onpick={pick} onclose={() => (picking = false)} />{/if}

<style>
  fieldset {
    gap: 0.8rem;
  }

  .framed {
    padding: var(--gap);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--paper);
  }

  .address :global(textarea) {
    font-family: var(--mono);
    word-break: break-all;
    field-sizing: content;
  }

  .address :global(textarea:placeholder-shown) {
    font-family: var(--sans);
    word-break: normal;
  }

  .resolved {
    display: grid;
    gap: 0.2rem;
    margin-top: 0.4rem;
    padding: 0.6rem 0.8rem;
    border-radius: 0.5rem;
    background: var(--good-wash);
  }
</style>
