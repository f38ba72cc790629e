<!-- @component A transaction's withdrawals and certificates, where it has any. -->
<script lang="ts">
  import type { Transaction } from '../../../workers/protocol';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import Delegation from '../../components/Delegation.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Rows from '../../components/Rows.svelte';
  import { links } from '../../lib/route';
  import AnchorFacts from '../governance/AnchorFacts.svelte';

  const { transaction }: { transaction: Transaction } = $props();
</script>

{#if transaction.withdrawals.length > 0}
  <Card title="Withdrawals">
    <Rows items={transaction.withdrawals}>
      {#snippet row({ stakeAddress, lovelace })}
        <div class="spread">
          <Identifier text={stakeAddress} what="stake address" href={links.owner({ id: stakeAddress })} />
          <Ada {lovelace} />
        </div>
      {/snippet}
    </Rows>
  </Card>
{/if}
{#if transaction.certificates.length > 0}
  <Card title="Certificates">
    <Rows items={transaction.certificates}>
      {#snippet row({ action, subject, pool, drep, anchor })}
        {const href = $derived(subject.startsWith('stake') ? links.owner({ id: subject }) : undefined)}
        <div class="spread">
          <strong>{action}</strong>
          {#if subject}<Identifier text={subject} what="certificate’s subject" {href} />{/if}
        </div>
        {#if pool || drep || anchor}<dl><Delegation {pool} {drep} /><AnchorFacts name="Document" {anchor} /></dl>{/if}
      {/snippet}
    </Rows>
  </Card>
{/if}

<style>
  dl > :global(div) {
    padding-block: 0.25rem 0;
    border: 0;
  }
</style>
