<!-- @component A source or one of its members, and what the sync has made of it. A reason may quote the source, and is only ever text. -->
<script lang="ts">
  import { permissionFor } from '../../../workers/platform/browser';
  import { hasFailed, sendsOnly } from '../../../workers/session';
  import type { SourceReport } from '../../../workers/sync';
  import Badge from '../../components/Badge.svelte';
  import { formatBytes, withShortHashes } from '../../lib/format';
  import { sentence } from '../../lib/problem';
  import { sourceLabel } from '../../lib/source';
  import { LOCAL_NETWORK_REFUSED } from '../../lib/wording';
  import { useSession } from '../../state/context';
  import SourceRow from './SourceRow.svelte';

  /** Only `serving` is green: this device has checked the chain up to the last block that the source lists. */
  const STATES: Record<SourceReport['state'], { title: string; tone?: 'good' | 'warn' | 'bad'; usual?: string }> = {
    asking: { title: 'Asking' },
    offering: { title: 'Offering', usual: 'It lists blocks that this device has not checked yet.' },
    serving: { title: 'Serving', tone: 'good' },
    behind: { title: 'Behind', usual: 'It has only a part of the chain that this device has.' },
    outweighed: { title: 'On a losing fork', tone: 'warn' },
    unreachable: { title: 'Unreachable', tone: 'warn' },
    setAside: { title: 'Set aside', tone: 'bad' },
  };

  interface Props {
    source: string;
    report: SourceReport | undefined;
    /** What to call it while there is no report. */
    idle?: string;
    /** For a member: its source, with which its name may begin. */
    within?: string;
  }

  const { source, report, idle, within }: Props = $props();
  const session = useSession();
  const name = $derived(sourceLabel(within && source.startsWith(within) ? source.slice(within.length).trim() : source));
  const shown = $derived(report && !(sendsOnly(source) && !hasFailed(report)) ? STATES[report.state] : undefined);
  const reason = $derived(report?.members?.length ? undefined : (report?.reason ?? shown?.usual));
  const isUnreachable = $derived(report?.state === 'unreachable');
  let isRefused = $state(false);

  $effect(() => {
    isRefused = false;
    if (isUnreachable && !within) void permissionFor(source).then((state) => (isRefused = state === 'denied'));
  });
</script>

<li aria-label={name}>
  <div class="spread">
    {#if within}<bdi>{name}</bdi>{:else}<strong>{name}</strong>{/if}
    <span class="cluster">
      {#if report?.transferred}<span class="note">{formatBytes(report.transferred)}</span>{/if}
      <Badge tone={shown?.tone === 'good' && session.provisional ? undefined : shown?.tone}>
        {shown?.title ?? (sendsOnly(source) ? 'For sending' : idle)}
      </Badge>
    </span>
  </div>
  {#if isRefused}
    <p class="note">{LOCAL_NETWORK_REFUSED}</p>
  {:else if reason}
    <p class="note" title={reason}><bdi>{sentence(withShortHashes(reason))}</bdi></p>
  {/if}
  {#if report?.members?.length}
    <ul aria-label="What it passes on">
      {#each report.members as member (member.source)}
        <SourceRow source={member.source} report={member} within={source} />
      {/each}
    </ul>
  {/if}
</li>

<style>
  strong,
  bdi,
  p {
    overflow-wrap: anywhere;
  }

  p {
    margin-top: 0.2rem;
  }

  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
    margin-top: 0.6rem;
    padding-left: 0.85rem;
    border-left: 2px solid var(--line);
  }
</style>
