<!-- @component The ADA Handles by which others can pay this account. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { useAccount } from '../../state/context';
  import { Query } from '../../state/query.svelte';

  /** A collector may hold hundreds, and Tokens lists them all. */
  const MOST_SHOWN = 12;

  const account = useAccount();

  /** A handle that the account holds does not lead to it if the chain has a second one of that name. */
  async function leadsHere(handle: string): Promise<string[]> {
    const found = await account.current.tokens.resolveHandle(handle).catch(() => undefined);
    return found && account.current.owns(found.address) ? [handle] : [];
  }

  const held = $derived(
    Object.keys(account.current.summary().assets)
      .flatMap((asset) => account.current.tokens.handleOf(asset) ?? [])
      .sort(),
  );
  const subject = $derived(held.join());
  const handles = new Query(async () => (await Promise.all(held.slice(0, MOST_SHOWN).map(leadsHere))).flat(), {
    subject: () => subject,
    seldom: true,
  });
</script>

{#if handles.answer?.length}
  <Card title={handles.answer.length > 1 ? 'Your handles' : 'Your handle'}>
    <ul class="cluster">
      {#each handles.answer as handle (handle)}<li><Identifier text={handle} what="handle" whole /></li>{/each}
    </ul>
    <p class="note">
      People can type a handle in place of an address. It pays this account for as long as its NFT stays here.
    </p>
  </Card>
{/if}

<style>
  li {
    padding: 0.4rem 0.4rem 0.4rem 0.9rem;
    border-radius: 0.5rem;
    background: var(--paper);
    font-size: 1.1rem;
  }
</style>
