<!-- @component What a false snapshot claimed, beside what the chain has. All of it is only ever text. -->
<script lang="ts">
  import type { StartReport, Status } from '../../../workers/protocol';
  import Card from '../../components/Card.svelte';
  import { counted } from '../../lib/format';
  import { sentence } from '../../lib/problem';
  import { saveReport } from '../start/report';

  const { status, report }: { status: Status; report: StartReport } = $props();
</script>

<Card title="What differed in the snapshot">
  {#snippet aside()}<button type="button" class="button" onclick={() => saveReport(status)}>
      Save report
    </button>{/snippet}
  <p>{sentence(report.summary)}</p>
  {#each report.parts as { part, count, first } (part)}
    <details open={report.parts.length === 1}>
      <summary>{part} <span class="note">{counted(count, 'difference')}</span></summary>
      <ul class="rows">
        {#each first as { key, claimed, actual }, index (index)}
          <li>
            {#if key}<code>{key}</code>{/if}
            <dl>
              <dt class="muted">Snapshot</dt>
              <dd><bdi>{claimed ?? 'No such entry'}</bdi></dd>
              <dt class="muted">Chain</dt>
              <dd><bdi>{actual ?? 'No such entry'}</bdi></dd>
            </dl>
          </li>
        {/each}
      </ul>
      {#if count > first.length}<p class="note">Only the first {first.length} are listed.</p>{/if}
    </details>
  {/each}
</Card>

<style>
  li {
    overflow-wrap: anywhere;
  }

  dl {
    display: grid;
    grid-template-columns: 4.5rem minmax(0, 1fr);
    gap: 0.2rem 0.75rem;
    margin-top: 0.4rem;
    font-size: 0.875rem;
  }

  summary .note {
    margin-left: 0.4rem;
    font-weight: normal;
  }
</style>
