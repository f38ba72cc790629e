<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Notice from '../../components/Notice.svelte';
  import ProblemNotice from '../../components/ProblemNotice.svelte';
  import TaskControl from '../../components/TaskControl.svelte';
  import { sentence } from '../../lib/problem';
  import { useSession } from '../../state/context';

  const session = useSession();
  const { mend } = session;
  const { result } = $derived(mend);
</script>

<Card title="Check and mend">
  <p class="muted">
    Reads every byte of the store against its checksum. What is damaged is rebuilt, or fetched again from the sources.
  </p>
  <TaskControl task={mend} start="Check the store" doing="Checking" disabled={session.phase === 'raising'} />
  {#if mend.problem}
    <ProblemNotice problem={mend.problem} />
  {:else if result}
    <div role="status">
      {#if result.outcome === 'stopped'}
        <Notice tone="calm"><p>The check was stopped before its end.</p></Notice>
      {:else if result.found === null && result.damage === null}
        <Notice tone="calm"><p>Nothing is damaged.</p></Notice>
      {:else}
        <Notice
          tone={result.damage === null ? 'calm' : 'warn'}
          title={result.damage === null ? 'Damage was found and mended' : 'Some damage remains'}
        >
          {#each [result.damage ?? [], result.warnings ?? []].flat() as line, index (index)}
            <p>{sentence(line)}</p>
          {/each}
          {#if result.damage === null && result.found}<p class="note">
              The check had reported: “{sentence(result.found)}”
            </p>{/if}
        </Notice>
      {/if}
    </div>
  {/if}
</Card>
