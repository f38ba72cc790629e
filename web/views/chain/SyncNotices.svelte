<!-- @component Why the sync is not at the network's tip, and what to do about it. -->
<script lang="ts">
  import Fact from '../../components/Fact.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Notice from '../../components/Notice.svelte';
  import ProblemNotice from '../../components/ProblemNotice.svelte';
  import { formatInteger } from '../../lib/amounts';
  import { formatDuration } from '../../lib/format';
  import { sentence } from '../../lib/problem';
  import { links } from '../../lib/route';
  import { sourceLabel } from '../../lib/source';
  import { useNetworks, useSession } from '../../state/context';

  const networks = useNetworks();
  const session = useSession();
  const { status, phase, problem } = $derived(session);
  const age = $derived(session.tipAge);
</script>

{#snippet actions()}
  <button type="button" class="button" onclick={() => networks.adjust({})}>Try again</button>
  <a class="button" href={links.settings}>Change the source</a>
{/snippet}

{#if phase === 'unreachable'}
  <Notice tone="calm" title="{sourceLabel(session.profile.source)} cannot be reached" {actions}>
    <p>
      Perdix will try again each minute.
      {#if !status?.tip}Check the address, and that the mirror allows requests from other origins (CORS).{/if}
    </p>
  </Notice>
{:else if phase === 'failed' && problem}
  <ProblemNotice {problem} {actions} />
{:else if phase === 'done' && age?.stale}
  <Notice tone="warn">
    <p>
      The newest block is {formatDuration(age.seconds)} old. Anything since then is missing, so balances may have changed.
      <a href={links.settings}>Another source</a> may have more.
    </p>
  </Notice>
{/if}

{#if !session.working}
  {#each status?.refused ?? [] as refusal, index (index)}
    <Notice
      tone="bad"
      title="This block is invalid, so the chain ends before it"
      actions={phase === 'refused' ? actions : undefined}
    >
      <p>{sentence(refusal.message)}</p>
      <dl>
        <Fact name="Rule"><code>{refusal.rule}</code></Fact>
        <Fact name="Slot">{formatInteger(refusal.slot)}</Fact>
        {#if refusal.block}<Fact name="Block"><Identifier text={refusal.block} what="block’s hash" /></Fact>{/if}
        {#if refusal.transaction}
          <Fact name="Transaction"><Identifier text={refusal.transaction} what="transaction’s id" /></Fact>
        {/if}
        {#if refusal.source}<Fact name="Came from">{sourceLabel(refusal.source)}</Fact>{/if}
      </dl>
    </Notice>
  {/each}
{/if}

<style>
  dl {
    max-width: 32rem;
    margin-top: 0.4rem;
  }
</style>
