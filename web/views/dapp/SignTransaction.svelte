<!-- @component Asks whether to sign a site's transaction. It is reviewed once, so what is signed is what was read. -->
<script lang="ts">
  import { declined, refusalToSign, reviewTransaction, signTransaction } from '../../../workers/dapp';
  import Loading from '../../components/Loading.svelte';
  import { useWallets } from '../../state/context';
  import Asker from './Asker.svelte';
  import Consent from './Consent.svelte';
  import Consequences from './Consequences.svelte';
  import { signFor, type PromptProps } from './prompt';
  import Refusal from './Refusal.svelte';
  import { namingPayees } from './reviewed';
  import Terms from './Terms.svelte';
  import Unreadable from './Unreadable.svelte';
  import { isGrave } from './wording';

  const { origin, account, params, earlier, onsettle }: PromptProps = $props();
  const wallets = useWallets().api;
  const read = () => reviewTransaction(params, account, earlier).then(namingPayees(account, wallets.contacts.list()));
  const reviewed = read();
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
      onsign={(unlock) => signFor({ account, onsettle }, wallets, unlock, (keys) => signTransaction(review, keys))}
      ondecline={() => onsettle({ error: declined('signTx') })}
    />
  {/if}
{:catch error}
  <Unreadable {error} {onsettle} />
{/await}
