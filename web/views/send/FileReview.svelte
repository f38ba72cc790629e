<!-- @component What a file's transaction would do, as a site's prompt shows it, and then whatever it still needs. -->
<script lang="ts">
  import { reviewFile, signTransaction, type FileReview } from '../../../workers/dapp';
  import { addWitnesses } from '../../../workers/signer';
  import { readSigningFiles, signerOf, witnessFiles } from '../../../workers/wallet';
  import Dialog from '../../components/Dialog.svelte';
  import FilePicker from '../../components/FilePicker.svelte';
  import FormError from '../../components/FormError.svelte';
  import Icon from '../../components/Icon.svelte';
  import Notice from '../../components/Notice.svelte';
  import { counted } from '../../lib/format';
  import { unlockOf } from '../../lib/unlock';
  import { Action } from '../../state/action.svelte';
  import { useAccount, useSession } from '../../state/context';
  import Consequences from '../dapp/Consequences.svelte';
  import { namingPayees } from '../dapp/reviewed';
  import Terms from '../dapp/Terms.svelte';
  import { isGrave } from '../dapp/wording';
  import UnlockField from '../wallets/UnlockField.svelte';
  import { saveSent, saveTransaction } from './files';
  import Outcome from './Outcome.svelte';
  import StaleWarning from './StaleWarning.svelte';

  const { opened, onclose }: { opened: FileReview; onclose: () => void } = $props();
  const [account, session] = [useAccount(), useSession()];
  const action = new Action();
  // svelte-ignore state_referenced_locally
  let review = $state.raw(opened);
  /** The witness set that this wallet has just made. */
  let ours = $state<string>();
  let gone = $state(false);
  let password = $state('');
  let evenIfStale = $state(false);

  const { wallet, parameters } = $derived(account.current);
  const toSign = $derived(!ours && review.signers.length > 0);
  const named = namingPayees(account.current, session.wallets.contacts);
  /** With no key of ours still to sign, the review warns of what the signatures that are there would do. */
  const shown = $derived(named(toSign ? review : { ...review, signers: undefined }));

  async function sign() {
    const signer = signerOf(account.current, session.wallets.api.vault, unlockOf(wallet, password));
    const witnesses = await signTransaction(review, { account: account.current, signer });
    const cbor = addWitnesses(review.cbor, witnesses);
    // If it cannot be sent yet, the signature must still not be lost.
    review = await reviewFile(cbor, account.current).catch(() => ({ ...review, cbor, signers: [] }));
    [ours, password] = [witnesses, ''];
  }

  const addFiles = (files: File[]) =>
    action.run(async () => (review = await reviewFile(await readSigningFiles(files, review.cbor), account.current)));

  async function send() {
    // The form cannot be submitted until its warning of that has been ticked.
    const again = review.check.paysAgain.length > 0;
    await account.current.spending.send(review.cbor, { sources: session.profile.sources, evenIfStale, again });
    gone = true;
  }

  function saveWitnesses(witnesses: string) {
    for (const file of witnessFiles(witnesses, parameters.era)) saveTransaction(review.check.id, file, 'witness');
  }
</script>

<Dialog title={gone ? 'Your transaction' : 'Review the file'} busy={action.busy} {onclose}>
  {#if gone}
    <Outcome id={review.check.id} {onclose} />
  {:else}
    <Consequences review={shown} />
    {#if !review.complete && !ours}<Terms {review} />{/if}
    <form class="stack" onsubmit={action.submit(toSign ? sign : send)}>
      {#if toSign && review.objection}
        <Notice tone="bad"><p>{review.objection}</p></Notice>
      {:else if toSign || review.complete}
        {#if ours}<div role="status">
            <Notice tone="calm"><p>You have signed it, and it is ready to send.</p></Notice>
          </div>{/if}
        {#if isGrave(shown)}
          <label class="check"><input type="checkbox" required />I have read the warnings</label>
        {/if}
        {#if toSign}
          <UnlockField {wallet} {action} bind:password />
        {:else}
          <StaleWarning bind:accepted={evenIfStale} />
        {/if}
      {:else}
        <div role="status">
          <Notice tone="calm" title={ours ? 'You have signed it' : 'It cannot be sent yet'}>
            <p>
              {#if review.otherSigners > 0}
                It still lacks {counted(review.otherSigners, 'signature')}.
              {:else if !review.check.violation}
                Its script needs more signatures.
              {/if}
              Save it for the next person to sign, or add their files here.
            </p>
          </Notice>
        </div>
        <FilePicker label="Add witness files" multiple onpick={addFiles}>
          Or copies of the transaction that others have signed.
        </FilePicker>
      {/if}
      <FormError message={action.errorBut('wrongPassword')} />
      <div class="actions">
        {#if ours}
          <button type="button" class="button" onclick={() => saveWitnesses(ours!)}>
            <Icon name="down" />Save my witness
          </button>
        {/if}
        {#if review.cbor !== opened.cbor || !(toSign || review.complete)}
          <button
            type="button"
            class="button"
            onclick={() => saveSent({ id: review.check.id, cbor: review.cbor }, parameters.era)}
          >
            <Icon name="down" />Save the transaction
          </button>
        {/if}
        {#if toSign ? !review.objection : review.complete}
          <button class="button primary" aria-disabled={action.busy}>{toSign ? 'Sign' : 'Send'}</button>
        {/if}
      </div>
    </form>
  {/if}
</Dialog>
