<!-- @component Asks whether to sign a site's transaction. It is reviewed once, so what is signed is what was read. -->
<script lang="ts">
  import { declined } from '../../../workers/dapp/answer';
  import { DappError } from '../../../workers/dapp/errors';
  import { reviewTransaction, type TransactionReview } from '../../../workers/dapp/review';
  import { signTransaction } from '../../../workers/dapp/sign-transaction';
  import Loading from '../../components/Loading.svelte';
  import Notice from '../../components/Notice.svelte';
  import { useWallets } from '../../state/context';
  import Scripts from '../transaction/Scripts.svelte';
  import Asker from './Asker.svelte';
  import Consent from './Consent.svelte';
  import Deeds from './Deeds.svelte';
  import Destinations from './Destinations.svelte';
  import Effect from './Effect.svelte';
  import type { PromptProps } from './prompt';
  import Terms from './Terms.svelte';
  import Unreadable from './Unreadable.svelte';
  import { cautionsOf } from './wording';

  const { origin, account, params, onsettle }: PromptProps = $props();
  const { vault } = useWallets().api;
  const read = () => reviewTransaction(params, account);
  const reviewed = read();

  async function sign(review: TransactionReview, password: string) {
    try {
      onsettle({ result: await signTransaction(review, { account, vault, password }) });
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
  {const cautions = $derived(cautionsOf(review))}
  {#each cautions as { title, text, grave } (title)}
    <Notice tone={grave ? 'bad' : 'warn'} {title}><p>{text}</p></Notice>
  {/each}
  <Effect {review} />
  <Deeds {review} />
  <Destinations outputs={review.outputs} />
  {#if review.check.scripts.length > 0}<Scripts scripts={review.check.scripts} />{/if}
  <Terms {review} />
  <Consent
    wallet={account.wallet}
    grave={cautions.some(({ grave }) => grave)}
    keyless={review.signers.length === 0}
    onsign={(password) => sign(review, password)}
    ondecline={() => onsettle({ error: declined('signTx') })}
  />
{:catch error}
  <Unreadable {error} {onsettle} />
{/await}
