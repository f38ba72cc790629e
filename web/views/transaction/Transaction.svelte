<!-- @component A transaction, and with a `viewer` what it meant to them. -->
<script lang="ts">
  import { same } from '../../../workers/base';
  import type { Client } from '../../../workers/client';
  import type { Status } from '../../../workers/protocol';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Heading from '../../components/Heading.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Notice from '../../components/Notice.svelte';
  import Rows from '../../components/Rows.svelte';
  import TokenList from '../../components/TokenList.svelte';
  import { counted } from '../../lib/format';
  import { problemOf } from '../../lib/problem';
  import { links, type Viewer } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { openOwnAccounts } from '../../state/own-accounts';
  import { Query } from '../../state/query.svelte';
  import Message from '../history/Message.svelte';
  import CborData from './CborData.svelte';
  import Change from './Change.svelte';
  import Details from './Details.svelte';
  import Flow from './Flow.svelte';
  import Governing from './Governing.svelte';
  import Output from './Output.svelte';
  import OwnLabel from './OwnLabel.svelte';
  import Scripts from './Scripts.svelte';
  import Staking from './Staking.svelte';

  const { id, viewer }: { id: string; viewer?: Viewer } = $props();
  const session = useSession();
  let rolledBack = $state(false);
  /** The store's last rollback, as it was when this view last found the transaction. */
  let seenAfter: Status['rollback'] | undefined;
  const lastRollback = () => session.status?.rollback;

  async function wasRolledBack(client: Client): Promise<boolean> {
    if (!viewer) return seenAfter !== undefined && !same(seenAfter, lastRollback());
    const page = await client.historyPage(viewer.id, { gap: viewer.gap, limit: 1 }).catch(() => null);
    return page?.rolledBack?.some((entry) => entry.id === id) ?? false;
  }

  const query = new Query(async (client) => {
    const before = lastRollback();
    const asked = client.transaction(id, { viewer: viewer?.id, gap: viewer?.gap });
    // A wallet store refuses an id that it lacks.
    const found = await asked.catch((error: unknown) => {
      if (problemOf(error).kind !== 'input') throw error;
    });
    if (found) seenAfter = before;
    rolledBack = !found && (await wasRolledBack(client));
    return asked;
  });

  // svelte-ignore state_referenced_locally
  const own = openOwnAccounts(viewer?.id);
  /** Its row in each of the user's accounts that has it. With a `viewer`, only in that one. */
  const ownRows = $derived(
    (own.answer ?? []).flatMap((account) => {
      const row = account.current.history().row(id);
      return row ? [{ account, row }] : [];
    }),
  );
</script>

{#snippet reference(other: string)}
  <a href={links.transaction(other, viewer)} title={other}><code>{other.slice(0, 8)}</code></a>
{/snippet}

<Heading title="Transaction"><Identifier text={id} what="transaction’s id" whole /></Heading>

{#if rolledBack}
  <div role="status">
    <Notice tone="warn" title="This transaction was rolled back">
      <p>
        Its block lost to another fork, so it has spent nothing and paid nobody. A later block may include it again, and
        it will then show here.
      </p>
      {#if viewer}<p><a href={links.owner(viewer)}>Back to the history</a></p>{/if}
    </Notice>
  </div>
{:else}
  <Answer {query} sought="transaction with this id">
    {#snippet children(transaction)}
      {const { inputs, unknownInputs = [], outputs, withdrawals, certificates, valid } = $derived(transaction)}
      {const mints = $derived(Object.keys(transaction.mint).length > 0)}
      {#if !valid}
        <Notice tone="warn" title="A script failed, so the collateral was taken">
          <p>Nothing else that this transaction asked for happened. Below is what it really spent and made.</p>
        </Notice>
      {/if}
      {#if viewer && transaction.change}
        <Change {transaction} change={transaction.change} {viewer} row={ownRows[0]?.row} />
      {/if}
      {#each ownRows as { account, row } (account)}<OwnLabel {account} {row} />{/each}
      {#if transaction.message?.length}
        <Card title="Message">
          <Message lines={transaction.message} />
          <p class="note">Whoever made the transaction wrote this. Nothing vouches for it.</p>
        </Card>
      {/if}
      <Governing votes={transaction.votes} proposals={transaction.proposals} />
      <Flow {transaction} {viewer} />
      <Details {transaction} />

      <div class="columns">
        <Card title="From">
          {#snippet aside()}<span class="note">
              {counted(inputs.length + unknownInputs.length, valid ? 'input' : 'collateral input')}
            </span>{/snippet}
          <Rows items={[...inputs, ...unknownInputs.map((unknown) => ({ unknown }))]}>
            {#snippet row(input)}
              {#if 'address' in input}
                <Output output={input}>
                  {#if input.fromGenesis}Genesis funds{:else}Output {input.index} of {@render reference(input.tx)}{/if}
                </Output>
              {:else}
                {const { tx, index } = $derived(input.unknown)}
                <p>Output {index} of <code title={tx}>{tx.slice(0, 8)}</code></p>
                <p class="note">Not a watched wallet’s, so its address and amount were not kept.</p>
              {/if}
            {/snippet}
          </Rows>
        </Card>
        <Card title="To">
          {#snippet aside()}<span class="note">
              {counted(outputs.length, valid ? 'output' : 'collateral return')}
            </span>{/snippet}
          {#if outputs.length === 0}
            <p class="muted">{valid ? 'It made no outputs.' : 'None of the collateral was returned.'}</p>
          {:else}
            <Rows items={outputs}>
              {#snippet row(output)}
                <Output {output}>
                  Output {output.index},
                  {#if output.spentBy}spent by {@render reference(output.spentBy)}{:else if output.spentElsewhere}spent
                    by a transaction that was not kept{:else}unspent{/if}
                </Output>
              {/snippet}
            </Rows>
          {/if}
        </Card>
      </div>

      {#if valid && (withdrawals.length > 0 || certificates.length > 0 || mints)}
        <div class="columns">
          <Staking {transaction} />
          {#if mints}<Card title="Minted and burnt"><TokenList assets={transaction.mint} signed /></Card>{/if}
        </div>
      {/if}
      {#if transaction.metadata}<Card><CborData name="Metadata" cbor={transaction.metadata} /></Card>{/if}
      {#if transaction.scripts.length > 0}<Scripts scripts={transaction.scripts} />{/if}
      {#if transaction.unknownScripts}
        <p class="muted">
          It has {counted(transaction.unknownScripts, 'script')}. Showing the cost takes an input that was not kept.
        </p>
      {/if}
      {#if transaction.withoutWitnesses}
        <p class="muted">Its signatures and scripts were not downloaded, so its size and any scripts are not shown.</p>
      {/if}
    {/snippet}
  </Answer>
{/if}
