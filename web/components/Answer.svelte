<!-- @component A query's answer, or why there is none yet. `sought` names what a null answer did not find. -->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import { useSession } from '../state/context';
  import type { Query } from '../state/query.svelte';
  import Loading from './Loading.svelte';
  import Notice from './Notice.svelte';
  import ProblemNotice from './ProblemNotice.svelte';

  interface Props {
    query: Query<Value>;
    sought?: string;
    children: Snippet<[NonNullable<Value>]>;
  }

  const { query, sought = 'such thing', children }: Props = $props();
  const session = useSession();
</script>

{#if query.problem?.trouble}
  <p class="muted">This cannot be shown until the trouble above is put right.</p>
{:else if query.problem?.kind === 'input' && session.provisional}
  <!-- Most often it lies before the snapshot, which is no fault. -->
  <div role="status"><Notice tone="calm"><p>{query.problem.message}</p></Notice></div>
{:else if query.problem}
  <ProblemNotice problem={query.problem} />
{:else if query.answer === undefined}
  <Loading />
{:else if query.answer === null}
  <div role="status">
    <Notice tone="calm" title={session.working ? 'Not found yet' : 'Not found'}>
      <p>
        There is no {sought} in the part of the chain that this device has checked.
        {session.working ? 'It will appear here if the sync reaches it.' : 'It may be newer, or on another network.'}
        {#if session.provisional}What came before the snapshot arrives with the proof.{/if}
      </p>
    </Notice>
  </div>
{:else}
  {@render children(query.answer)}
{/if}
