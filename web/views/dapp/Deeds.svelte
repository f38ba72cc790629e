<!-- @component What a transaction does besides paying: certificates, votes, proposals and mints. -->
<script lang="ts">
  import { VOTE_ORDERS } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import Card from '../../components/Card.svelte';
  import Delegation from '../../components/Delegation.svelte';
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import TokenList from '../../components/TokenList.svelte';
  import { formatPercent } from '../../lib/format';
  import ActionFacts from '../governance/ActionFacts.svelte';
  import AnchorFacts from '../governance/AnchorFacts.svelte';
  import ProposalFacts from '../governance/ProposalFacts.svelte';
  import type { Reviewed } from './reviewed';

  const { review }: { review: Reviewed } = $props();
  const { certificates, votes, proposals, check } = $derived(review);
</script>

{#snippet deed(name: string, own: boolean | undefined, subject: string)}
  <div class="spread">
    <strong>{name}</strong>
    {#if own}<Badge tone="warn">In your name</Badge>{:else}<Identifier text={subject} what="subject" />{/if}
  </div>
{/snippet}

{#if certificates.length + votes.length + proposals.length > 0}
  <Card title="Staking and governance">
    <ul class="rows">
      {#each certificates as { action, own, subject, pool, drep, deposit, terms, anchor }, index (index)}
        {const locked = $derived(BigInt(deposit))}
        <li>
          {@render deed(action, own, subject)}
          {#if pool || drep || terms || anchor || locked !== 0n}
            <dl>
              <Delegation {pool} {drep} />
              <AnchorFacts name="Document" {anchor} />
              {#if terms}
                <Fact name="Owners">{terms.owners.length}{terms.owner ? ', counting you' : ''}</Fact>
                <Fact name="Rewards go to">
                  {#if terms.paid}You{:else}<Identifier text={terms.rewardAddress} what="reward address" />{/if}
                </Fact>
                <Fact name="Pledge"><Ada lovelace={terms.pledge} /></Fact>
                <Fact name="Cost"><Ada lovelace={terms.cost} /></Fact>
                <Fact name="Margin">{formatPercent(terms.margin, 2)}</Fact>
              {/if}
              {#if locked > 0n}<Fact name="Deposit"><Ada lovelace={locked} /></Fact>{/if}
              {#if locked < 0n}<Fact name="Refund"><Ada lovelace={-locked} /></Fact>{/if}
            </dl>
          {/if}
        </li>
      {/each}
      {#each votes as { vote, own, voter, action, anchor }, index (index)}
        <li>
          {@render deed(VOTE_ORDERS[vote], own, voter)}
          <dl><ActionFacts id={action} /><AnchorFacts name="Reasons" {anchor} /></dl>
        </li>
      {/each}
      {#each proposals as proposal, index (index)}
        {const { kind, own, returnAddress, deposit } = $derived(proposal)}
        <li>
          {@render deed(`Propose: ${kind}`, own, returnAddress)}
          <dl>
            <ProposalFacts {proposal} /><Fact name="Deposit, returned to {own ? 'you' : 'someone else'}">
              <Ada lovelace={deposit} />
            </Fact>
          </dl>
        </li>
      {/each}
    </ul>
  </Card>
{/if}

{#if Object.keys(check.mint).length > 0}
  <Card title="Minted and burnt"><TokenList assets={check.mint} signed /></Card>
{/if}

<style>
  dl {
    margin-top: 0.5rem;
  }
</style>
