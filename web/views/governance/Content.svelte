<!-- @component What an action would change, inside a `<dl>`. -->
<script lang="ts">
  import type { ActionContent } from '../../../workers/protocol';
  import Ada from '../../components/Ada.svelte';
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import AnchorFacts from './AnchorFacts.svelte';
  import { PARAMETERS, valueText } from './wording';

  const { content }: { content: ActionContent } = $props();
</script>

{#if content.type === 'parameterChange'}
  {#each content.changes as { name, value, present } (name)}
    <Fact name={PARAMETERS[name] ?? name}>
      <span>
        {#if present !== undefined}<span class="muted">from {valueText(present)} to</span>{/if}
        <strong>{valueText(value)}</strong>
      </span>
    </Fact>
  {/each}
{:else if content.type === 'treasuryWithdrawals'}
  {#each content.withdrawals as { stakeAddress, lovelace }, index (index)}
    <Fact name="Pays">
      <span><Ada {lovelace} /> to <Identifier text={stakeAddress} what="stake address" /></span>
    </Fact>
  {/each}
{:else if content.type === 'updateCommittee'}
  {#each content.added as { member, lastEpoch } (member)}
    <Fact name="Elects, through epoch {lastEpoch}"><Identifier text={member} what="member’s credential" /></Fact>
  {/each}
  {#each content.removed as member (member)}
    <Fact name="Removes"><Identifier text={member} what="member’s credential" /></Fact>
  {/each}
  <Fact name="Share of members who must agree">{content.threshold.numerator}/{content.threshold.denominator}</Fact>
{:else if content.type === 'newConstitution'}
  <AnchorFacts name="New constitution" anchor={content.anchor} />
  <Fact name="Guardrails script">
    {#if content.guardrails}<Identifier text={content.guardrails} what="script’s hash" />{:else}None{/if}
  </Fact>
{/if}
