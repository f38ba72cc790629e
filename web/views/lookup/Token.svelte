<!-- @component A token or a policy in the user's own wallets. The store has no index of who else holds a token. -->
<script lang="ts">
  import Answer from '../../components/Answer.svelte';
  import Heading from '../../components/Heading.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Notice from '../../components/Notice.svelte';
  import { ownersOfHash } from '../../lib/destination';
  import { links } from '../../lib/route';
  import { rowsMoving } from '../../lib/token-trail';
  import { openOwnAccounts } from '../../state/own-accounts';
  import TokenHolder from './TokenHolder.svelte';

  /** `id` is a policy, `policyHex.nameHex`, or a fingerprint. */
  const { id }: { id: string } = $props();
  const query = openOwnAccounts();
  const isPolicy = $derived(/^[\da-f]{56}$/.test(id));
  const holders = $derived(
    (query.answer ?? [])
      .map((account) => ({ account, rows: rowsMoving(id, account.current) }))
      .filter(({ rows }) => rows.length > 0),
  );
</script>

<Heading title={isPolicy ? 'Token policy' : 'Token'}>
  <Identifier text={id} what={isPolicy ? 'policy’s id' : 'token’s id'} whole />
</Heading>

<Answer {query}>
  {#each holders as { account, rows } (account)}
    <TokenHolder {id} {account} {rows} />
  {:else}
    <div role="status">
      <Notice tone="calm" title="Not found in your wallets">
        <p>
          Their history on this device has no such token. Perdix keeps no index of tokens, so it cannot say who else
          holds one.
        </p>
        {#if isPolicy}
          <p>You can also look it up as the hash of:</p>
          <p class="cluster">
            {#each ownersOfHash(id) as owner (owner.id)}<a href={links.owner(owner)}>{owner.what}</a>{/each}
          </p>
        {/if}
      </Notice>
    </div>
  {/each}
</Answer>
