<!-- @component A DRep, as the ledger has it at the tip. -->
<script lang="ts">
  import { readDRepId } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import DelegateName from '../../components/DelegateName.svelte';
  import Fact from '../../components/Fact.svelte';
  import Heading from '../../components/Heading.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import { namesakeFlaws } from '../../lib/namesakes';
  import { useWallets } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import DRepVotes from '../governance/DRepVotes.svelte';
  import { STANDING_VOTES } from '../stake/delegates';
  import Flaws from '../stake/Flaws.svelte';
  import Delegators from './Delegators.svelte';
  import Provenance from './Provenance.svelte';

  const INACTIVE = {
    title: 'Inactive',
    text: 'It has not voted for a long time. Until it does, its delegators’ stake counts in no vote.',
  };
  const STATEMENTS = { objectives: 'Objectives', motivations: 'Motivations', qualifications: 'Qualifications' };

  const { id }: { id: string } = $props();
  const wallets = useWallets();
  const standing = $derived(STANDING_VOTES.find((vote) => vote.id === id));
  const query = new Query(
    async (client) => {
      const sought = readDRepId(id);
      if (!sought.credential) return null;
      return (await client.dreps()).find((row) => row.id === sought.id) ?? null;
    },
    { seldom: true },
  );
</script>

{#if standing}
  <Heading title={standing.title}>{standing.text}</Heading>
  <Delegators {id} />
{:else}
  <Heading title="DRep"><Identifier text={id} what="DRep’s id" whole /></Heading>

  <Answer {query} sought="DRep with this id that is still registered">
    {#snippet children(drep)}
      {const named = $derived(wallets.names.drep(drep.id))}
      <Flaws flaws={[...namesakeFlaws(named), ...(drep.active ? [] : [INACTIVE])]} />
      <Card title="About">
        {#if named}
          <p class="title"><DelegateName of="drep" id={drep.id} /></p>
          {#each Object.entries(STATEMENTS) as [field, title] (field)}
            {const text = $derived(named[field as keyof typeof STATEMENTS])}
            {#if text}<div>
                <h3>{title}</h3>
                <p class="lines"><bdi>{text}</bdi></p>
              </div>{/if}
          {/each}
        {/if}
        <Provenance stated={drep.anchor !== null} found={named !== undefined} />
      </Card>
      <DRepVotes id={drep.id} />
      <Delegators id={drep.id} />
      <Card title="Details">
        <div class="columns">
          <dl>
            <Fact name="Voting stake"><Ada lovelace={drep.stake} /></Fact>
            <Fact name="Deposit"><Ada lovelace={drep.deposit} /></Fact>
            <Fact name="Standing">{drep.active ? 'Active through' : 'Inactive after'} epoch {drep.expiry}</Fact>
          </dl>
          <dl>
            <Fact name="Votes by">{drep.script ? 'Script' : 'Key'}</Fact>
            <Fact name="Hash"><Identifier text={drep.hash} what="DRep’s hash" /></Fact>
            {#if drep.anchor}<Fact name="Profile’s URL"><bdi>{drep.anchor.url}</bdi></Fact>{/if}
          </dl>
        </div>
      </Card>
    {/snippet}
  </Answer>
{/if}

<style>
  .title {
    font-size: 1.25rem;
  }
</style>
