<script lang="ts">
  import type { Transaction } from '../../../workers/protocol';
  import { formatInteger } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import Finality from '../../components/Finality.svelte';
  import LevelBadge from '../../components/LevelBadge.svelte';
  import Time from '../../components/Time.svelte';
  import { sum } from '../../lib/amounts';
  import { formatBytes } from '../../lib/format';
  import { links } from '../../lib/route';

  const { transaction }: { transaction: Transaction } = $props();
  const { block, valid } = $derived(transaction);

  const extras = $derived(
    Object.entries({
      'Rewards withdrawn': sum(transaction.withdrawals.map((withdrawal) => withdrawal.lovelace)),
      'Deposits paid': BigInt(transaction.deposits),
      'Deposits refunded': BigInt(transaction.refunds),
      'Given to the treasury': BigInt(transaction.donation),
    }).filter(([, lovelace]) => valid && lovelace > 0n),
  );
</script>

<Card title="Details">
  {#snippet aside()}<LevelBadge level={transaction.validation} />{/snippet}
  <div class="columns">
    <dl>
      <Fact name="Time"><Time time={transaction.time} /></Fact>
      <Fact name="Block"><a href={links.block(block.hash)}>{formatInteger(block.height)}</a></Fact>
      <Fact name="Slot">
        {formatInteger(transaction.slot)}, in <a href={links.epoch(transaction.epoch)}>epoch {transaction.epoch}</a>
        ({transaction.era})
      </Fact>
      <Finality of={transaction} />
    </dl>
    <dl>
      <Fact name="Sum of outputs"><Ada lovelace={sum(transaction.outputs.map((output) => output.lovelace))} /></Fact>
      <Fact name={valid ? 'Fee' : 'Collateral lost'}>
        {#if transaction.fee === null}Not known: an input was not kept{:else}<Ada lovelace={transaction.fee} />{/if}
      </Fact>
      {#each extras as [name, lovelace] (name)}<Fact {name}><Ada {lovelace} /></Fact>{/each}
      {#if transaction.size !== null}<Fact name="Size">{formatBytes(transaction.size)}</Fact>{/if}
    </dl>
  </div>
</Card>
