<script lang="ts">
  import Card from '../../components/Card.svelte';
  import Notice from '../../components/Notice.svelte';
  import ProblemNotice from '../../components/ProblemNotice.svelte';
  import TaskProgress from '../../components/TaskProgress.svelte';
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
  {#if mend.running}
    <TaskProgress task={mend} label="Checking" />
  {:else}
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
            {#each [result.damage ?? result.found ?? [], result.warnings ?? []].flat() as line, index (index)}
              <p>{sentence(line)}</p>
            {/each}
          </Notice>
        {/if}
      </div>
    {/if}
    <div>
      <button type="button" class="button" disabled={session.phase === 'raising'} onclick={() => mend.start()}>
        Check the store
      </button>
    </div>
  {/if}
</Card>
