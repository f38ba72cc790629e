<!-- @component One action of the ledger, with the count of its votes. `children` says how the user's side has voted. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { GovernanceAction } from '../../../workers/protocol';
  import { ACTION_TYPES } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import Card from '../../components/Card.svelte';
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Time from '../../components/Time.svelte';
  import { links } from '../../lib/route';
  import { useSession } from '../../state/context';
  import AnchorFacts from './AnchorFacts.svelte';
  import Content from './Content.svelte';
  import TallyBar from './TallyBar.svelte';
  import { summaryOf } from './wording';

  const PARTS = { abstract: 'Abstract', motivation: 'Motivation', rationale: 'Rationale' } as const;

  const { action, children }: { action: GovernanceAction; children?: Snippet } = $props();
  const session = useSession();
  /** Whether the store has every transaction, and so the one that proposed it. */
  const isKept = $derived(session.profile.keeping !== 'wallet' && !session.provisional);
  const { content, tallies, status } = $derived(action);
  const document = $derived(session.wallets.names.anchor(action.anchor.hash));
  let open = $state(false);
</script>

<Card>
  <div class="head">
    <div class="spread">
      <Badge>{ACTION_TYPES[content.type]}</Badge>
      {#if status === 'ratified'}
        <Badge tone="good">Passed: takes effect next epoch</Badge>
      {:else if status === 'expired'}
        <Badge>Voting has ended</Badge>
      {:else}
        <span class="note">Open through epoch {action.lastEpoch}, until <Time time={action.closesAt} /></span>
      {/if}
    </div>
    <h3><bdi>{document?.title || summaryOf(content)}</bdi></h3>
    {#if document?.title}<p>{summaryOf(content)}.</p>{/if}
  </div>

  {#if tallies}
    <div class="tallies">
      <TallyBar name="DReps" tally={tallies.dreps} />
      {#if tallies.pools}<TallyBar name="Pools" tally={tallies.pools} />{/if}
      {#if tallies.committee}<TallyBar name="Committee" tally={tallies.committee} inMembers />{/if}
    </div>
    {#if content.type !== 'info' && tallies.committee?.threshold === null}
      <p class="note">It cannot pass now, because the committee has too few active members.</p>
    {/if}
  {/if}
  {@render children?.()}

  <details bind:open>
    <summary>Read the proposal</summary>
    {#if open}
      <div class="stack">
        {#each Object.entries(PARTS) as [part, title] (part)}
          {const text = $derived(document?.[part as keyof typeof PARTS])}
          {#if text}<div>
              <h4>{title}</h4>
              <p class="lines"><bdi>{text}</bdi></p>
            </div>{/if}
        {/each}
        <p class="note">
          {#if document}
            This is the proposer’s own text. It matches the hash in the proposal, which does not make it true.
          {:else}
            No source has a readable document that matches the hash in the proposal, so no text is shown.
          {/if}
        </p>
        <dl>
          <Content {content} />
          <Fact name="Action’s id"><Identifier text={action.id} what="action’s id" /></Fact>
          <Fact name="Proposed in">
            {#if isKept}<a href={links.transaction(action.id.split('#')[0]!)}>
                A transaction of epoch {action.proposedIn}
              </a>{:else}Epoch {action.proposedIn}{/if}
          </Fact>
          <Fact name="Deposit"><Ada lovelace={action.deposit} /></Fact>
          <Fact name="Deposit returns to"><Identifier text={action.returnAddress} what="stake address" /></Fact>
          <AnchorFacts name="Document" anchor={action.anchor} />
        </dl>
      </div>
    {/if}
  </details>
</Card>

<style>
  .head {
    display: grid;
    gap: 0.35rem;
  }

  h3 {
    overflow: hidden;
    font: 600 1.2rem/1.3 var(--serif);
    overflow-wrap: anywhere;
  }

  .tallies {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(16.5rem, 100%), 1fr));
    gap: 0.6rem;
  }
</style>
