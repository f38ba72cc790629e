<!-- @component Asks whether to sign several of a site's transactions at once (CIP-103). -->
<script lang="ts">
  import { batchRefusal, declined, reviewBatch, signBatch } from '../../../workers/dapp';
  import Loading from '../../components/Loading.svelte';
  import Notice from '../../components/Notice.svelte';
  import { useWallets } from '../../state/context';
  import Asker from './Asker.svelte';
  import BatchEffect from './BatchEffect.svelte';
  import BatchItem from './BatchItem.svelte';
  import Consent from './Consent.svelte';
  import { signFor, type PromptProps } from './prompt';
  import Refusal from './Refusal.svelte';
  import { namingPayees } from './reviewed';
  import Unreadable from './Unreadable.svelte';
  import { cautionsAmong, isGrave } from './wording';

  const { origin, account, params, earlier, onsettle }: PromptProps = $props();
  const wallets = useWallets().api;
  async function read() {
    const batch = await reviewBatch(params, account, earlier);
    return { ...batch, reviews: batch.reviews.map(namingPayees(account, wallets.contacts.list())) };
  }
  const reviewed = read();
  const count = $derived(Array.isArray(params[0]) ? params[0].length : 0);
  const titleOf = (index: number) => `Transaction ${index + 1} of ${count}`;
</script>

<Asker title={count === 1 ? 'Sign this transaction?' : `Sign these ${count} transactions?`} {origin} {account} />

{#await reviewed}
  <Loading text="Checking each against the chain…" />
{:then batch}
  {const { reviews, total } = batch}
  {const refusal = batchRefusal(batch)}
  {#if refusal}
    <Refusal
      review={reviews[refusal.index]!}
      which={titleOf(refusal.index)}
      onclose={() => onsettle({ error: refusal.error })}
    />
  {:else}
    {#each cautionsAmong(reviews) as { title, text, grave, numbers } (title)}
      <Notice tone={grave ? 'bad' : 'warn'} {title}>
        <p>{numbers.length === 1 ? 'Transaction' : 'Transactions'} {numbers.join(', ')}: {text}</p>
      </Notice>
    {/each}
    <BatchEffect {total} />
    {#each reviews as review, index (index)}<BatchItem {review} title={titleOf(index)} />{/each}
    <Consent
      wallet={account.wallet}
      grave={reviews.some(isGrave)}
      keyless={reviews.every(({ signers }) => signers.length === 0)}
      onsign={(unlock) => signFor({ account, onsettle }, wallets, unlock, (keys) => signBatch(batch, keys))}
      ondecline={() => onsettle({ error: declined('signTxs') })}
    />
  {/if}
{:catch error}
  <Unreadable {error} {onsettle} />
{/await}
