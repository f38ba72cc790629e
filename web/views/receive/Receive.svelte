<script lang="ts">
  import { canSign, adaText, readAda, STANDARD_GAP } from '../../../workers/wallet';
  import Badge from '../../components/Badge.svelte';
  import Card from '../../components/Card.svelte';
  import CopyButton from '../../components/CopyButton.svelte';
  import Field from '../../components/Field.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Notice from '../../components/Notice.svelte';
  import QrCode from '../../components/QrCode.svelte';
  import { problemOf } from '../../lib/problem';
  import { useAccount, useSession } from '../../state/context';
  import OwnHandles from './OwnHandles.svelte';
  import UsedAddresses from './UsedAddresses.svelte';
  import VerifyAddress from './VerifyAddress.svelte';

  const session = useSession();
  const account = useAccount();
  let amount = $state('');
  /** The index that the user went on to. A payment to an earlier one leaves it on screen. */
  let chosen = $state(0);

  const first = $derived(account.current.freshAddress().path.index);
  const gap = $derived(Math.min(account.current.info.gap, STANDARD_GAP));
  const skip = $derived(Math.max(0, chosen - first) % gap);
  const { address, path } = $derived(account.current.freshAddress({ skip }));

  const mayBeUsed = $derived(account.current.summary().mayLackAddresses || session.provisional);

  /** As in CIP-13. */
  const request: { link?: string; error?: string } = $derived.by(() => {
    try {
      return amount.trim() === '' ? {} : { link: `web+cardano:${address}?amount=${adaText(readAda(amount))}` };
    } catch (error) {
      return { error: problemOf(error).message };
    }
  });
</script>

{#if !canSign(account.current.wallet)}
  <Notice tone="warn"><p>This wallet only watches. Receive here only if you hold its keys elsewhere.</p></Notice>
{/if}

{#if session.provisional}
  <Notice tone="warn" title="A payment shown as received is not certain yet">
    <p>
      A false snapshot could show money that is not there. Before you give anything in return, wait until the proof
      ends. The address is yours in any case, and what is really paid to it is safe.
    </p>
  </Notice>
{/if}

<Card title="Your address">
  {#snippet aside()}<Badge>{mayBeUsed ? 'Empty' : 'Unused'} · number {path.index + 1}</Badge>{/snippet}
  <div class="receive">
    <QrCode text={request.link ?? address} what={request.link ? 'payment link' : 'address'} />
    <div class="stack">
      <p class="address" aria-live="polite"><code translate="no">{address}</code></p>
      <div class="cluster">
        <CopyButton text={address} what="address" labelled />
        <button type="button" class="button" onclick={() => (chosen = first + ((skip + 1) % gap))}>Next address</button>
        {#if account.current.wallet.device}<VerifyAddress {address} />{/if}
      </div>
      <p class="note">
        For ada and tokens on {session.profile.title}. A new address for each payer tells you who paid, and the old ones
        keep working. All of them show the same stake key, so anyone can link them.
        {#if skip === gap - 1}This is the last one that a restore would find, until an earlier one is paid.{/if}
        {#if mayBeUsed}Until {session.provisional ? 'the proof ends' : 'a rescan'}, this device cannot tell whether the
          address was paid and emptied before.{/if}
      </p>
      <Field
        label="Amount to ask for"
        placeholder="Optional"
        inputmode="decimal"
        error={request.error}
        bind:value={amount}
      >
        {#snippet end()}{session.ticker}{/snippet}
      </Field>
      {#if request.link}<Identifier text={request.link} what="payment link" whole />{/if}
    </div>
  </div>
</Card>

<OwnHandles />
<UsedAddresses />

<style>
  .receive {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--gap) 2rem;
    align-items: start;
  }

  .stack {
    gap: 0.8rem;
  }

  .address {
    padding: 0.75rem 0.9rem;
    border-radius: 0.5rem;
    background: var(--paper);
    font-size: 1.1rem;
    user-select: all;
  }

  code {
    line-height: 1.5;
  }

  @media (min-width: 44rem) {
    .receive {
      grid-template-columns: 15.5rem minmax(0, 1fr);
    }
  }
</style>
