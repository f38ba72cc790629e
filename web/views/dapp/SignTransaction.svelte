<!-- @component Asks whether to sign a site's transaction. It is reviewed once, so what is signed is what was read. -->
<script lang="ts">
  import {
    DappError,
    declined,
    refusalToSign,
    reviewTransaction,
    signTransaction,
    type TransactionReview,
  } from '../../../workers/dapp';
  import { signerOf, type Unlock } from '../../../workers/wallet';
  import Loading from '../../components/Loading.svelte';
  import { useWallets } from '../../state/context';
  import Asker from './Asker.svelte';
  import Consent from './Consent.svelte';
  import Consequences from './Consequences.svelte';
  import type { PromptProps } from './prompt';
  import Refusal from './Refusal.svelte';
  import Terms from './Terms.svelte';
  import Unreadable from './Unreadable.svelte';
  import { isGrave } from './wording';

  const { origin, account, params, earlier, onsettle }: PromptProps = $props();
  const { vault } = useWallets().api;
  const read = () => reviewTransaction(params, account, earlier);
  const reviewed = read();

  async function sign(review: TransactionReview, unlock: Unlock) {
    try {
      onsettle({ result: await signTransaction(review, { account, signer: signerOf(account, vault, unlock) }) });
    } catch (error) {
      if (!(error instanceof DappError)) throw error;
      onsettle({ error });
    }
  }
</script>

<Asker title="Sign this transaction?" {origin} {account} />

{#await reviewed}
  <Loading text="Checking it against the chain…" />
{:then review}
  {const error = refusalToSign(review)}
  {#if error}
    <Refusal {review} onclose={() => onsettle({ error })} />
  {:else}
    <Consequences {review} />
    <Terms {review} />
    <Consent
      wallet={account.wallet}
      grave={isGrave(review)}
      keyless={review.signers.length === 0}
      onsign={(unlock) => sign(review, unlock)}
      ondecline={() => onsettle({ error: declined('signTx') })}
    />
  {/if}
{:catch error}
  <Unreadable {error} {onsettle} />
{/await}
