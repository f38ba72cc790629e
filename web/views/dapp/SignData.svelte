<!-- @component Asks whether to sign a site's message. All of it is shown, above the button. -->
<script lang="ts">
  import { declined, reviewData, signData, type DataReview } from '../../../workers/dapp';
  import { signerOf, type Unlock } from '../../../workers/wallet';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Notice from '../../components/Notice.svelte';
  import { useWallets } from '../../state/context';
  import Asker from './Asker.svelte';
  import Consent from './Consent.svelte';
  import type { PromptProps } from './prompt';
  import Unreadable from './Unreadable.svelte';
  import { keyName } from './wording';

  const { origin, account, params, onsettle }: PromptProps = $props();
  const { vault } = useWallets().api;
  const read = async () => reviewData(params, account);
  const reviewed = read();

  async function sign(review: DataReview, unlock: Unlock) {
    onsettle({ result: await signData(review, signerOf(account, vault, unlock)) });
  }
</script>

<Asker title="Sign this message?" {origin} {account} />

{#await reviewed then review}
  {#if review.likeHash}
    <Notice tone="warn" title="This looks like a hash">
      <p>It could stand for anything, such as a transaction or an order that you have not been shown.</p>
    </Notice>
  {/if}
  {#if review.otherStake}
    <Notice tone="warn" title="The address is only partly yours">
      <p>It has your payment key, and someone else’s stake key.</p>
    </Notice>
  {/if}
  {#if review.exposed !== null}
    <Notice tone="warn" title="The message has invisible characters">
      <p>They can hide text or change its order, so each is shown by its number, like ⟨U+202E⟩.</p>
    </Notice>
  {/if}

  {const words = $derived(review.text ?? review.exposed)}
  <Card title={words === null ? 'Data, in hex' : 'Message'}>
    {#if review.payload}<pre dir="auto">{words ?? review.payload}</pre>{:else}<p class="muted">It is empty.</p>{/if}
    <dl>
      <Fact name="In the name of"><Identifier text={review.signer} what="signer" /></Fact>
      <Fact name="Signed with">{keyName(review.path)}</Fact>
    </dl>
    <p class="note">
      This signature cannot serve as a transaction’s. A site or a contract may still take it as your consent.
    </p>
  </Card>

  <Consent
    wallet={account.wallet}
    grave={review.likeHash}
    onsign={(unlock) => sign(review, unlock)}
    ondecline={() => onsettle({ error: declined('signData') })}
  />
{:catch error}
  <Unreadable {error} {onsettle} />
{/await}

<style>
  pre {
    margin: 0;
    padding: 0.75rem;
    border-radius: var(--radius);
    background: var(--sunken);
    font-family: var(--mono);
    font-size: 0.875rem;
    white-space: break-spaces;
    overflow-wrap: anywhere;
    /* Stacked accents must not paint over the text around it. */
    overflow: clip;
  }
</style>
