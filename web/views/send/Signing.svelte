<!-- @component The foot of a review: the password or the Ledger, and what can go wrong, or for a watched wallet a file to sign. -->
<script lang="ts">
  import { canSign, transactionFile, type Draft } from '../../../workers/wallet';
  import FormError from '../../components/FormError.svelte';
  import Icon from '../../components/Icon.svelte';
  import Notice from '../../components/Notice.svelte';
  import { unlockOf } from '../../lib/unlock';
  import { useAccount } from '../../state/context';
  import NoSending from '../gateway/NoSending.svelte';
  import UnlockField from '../wallets/UnlockField.svelte';
  import type { Checkout } from './checkout.svelte';
  import { saveTransaction } from './files';
  import StaleWarning from './StaleWarning.svelte';

  const { checkout, draft }: { checkout: Checkout; draft: Draft } = $props();
  const account = useAccount();
  const { sending } = $derived(checkout);
  let password = $state('');
  let evenIfStale = $state(false);
  let field = $state<UnlockField>();

  const notTaken = $derived(sending.errorOf('notTaken'));
  /** A new epoch's reward or another device's payment can void a draft, and sending it again would not help. */
  const outdated = $derived(sending.errorOf('ruleBroken', 'mayPayTwice'));
  /** The payment that it repeats has entered a block since the review. */
  const paid = $derived(draft.repeats.some((id) => account.current.transaction(id)));
  const paths = $derived(draft.signers.map(({ role, index }) => `${role}/${index}`).join(', '));

  async function send(event: Event) {
    event.preventDefault();
    await checkout.send(unlockOf(account.current.wallet, password), evenIfStale);
    if (checkout.signed) password = '';
    else field?.focus();
  }

  function saveUnsigned() {
    saveTransaction(draft.id, transactionFile(draft.cbor, account.current.parameters.era, { signed: false }), 'raw');
  }
</script>

<form class="stack" onsubmit={send}>
  {#if !canSign(account.current.wallet)}
    <p class="note">
      This wallet has no keys. The file is for cardano-cli or cardano-hw-cli, and must be signed by this account’s keys
      at {paths}. Each is the end of a derivation path.
    </p>
  {:else}
    <NoSending />
    <StaleWarning bind:accepted={evenIfStale} />
    {#if !checkout.signed}
      <UnlockField wallet={account.current.wallet} action={sending} bind:this={field} bind:password />
    {/if}
  {/if}
  {#if notTaken}
    <Notice tone="bad" title="It was not sent">
      <p class="lines">{notTaken}</p>
      <p>You can save the signed transaction, and submit it with cardano-cli or another service.</p>
    </Notice>
  {/if}
  {#if paid}
    <Notice tone="bad" title="The earlier payment has just been confirmed">
      <p>It is paid, so there is no need to send this one.</p>
    </Notice>
  {:else if outdated}
    <Notice tone="bad" title="The account has changed since this review">
      <p class="lines">{outdated}</p>
      <p>Go back, and if it is still to be done, review it again.</p>
    </Notice>
  {/if}
  <FormError message={sending.errorBut('wrongPassword', 'notTaken', 'ruleBroken', 'mayPayTwice')} />
  <div class="actions">
    <button type="button" class="button" disabled={sending.busy} onclick={() => checkout.close()}>Back</button>
    {#if !canSign(account.current.wallet)}
      <button type="button" class="button primary" onclick={saveUnsigned}><Icon name="down" />Save unsigned</button>
    {:else if !outdated && !paid}
      {#if notTaken}
        <button type="button" class="button" onclick={() => checkout.save()}><Icon name="down" />Save to a file</button>
      {/if}
      <button class="button primary" aria-disabled={sending.busy}>
        {#if sending.busy}
          {checkout.signed ? 'Sending…' : 'Signing…'}
        {:else}
          {checkout.signed ? 'Try again' : 'Sign and send'}
        {/if}
      </button>
    {/if}
  </div>
</form>
