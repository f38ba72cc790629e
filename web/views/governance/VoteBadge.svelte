<script lang="ts">
  import type { VoteChoice } from '../../../workers/protocol';
  import { VOTES_CAST } from '../../../workers/wallet';
  import Badge from '../../components/Badge.svelte';

  const TONES = { yes: 'good', no: 'bad', abstain: undefined } as const;

  const { vote }: { vote: VoteChoice | undefined } = $props();
</script>

{#if vote}<Badge tone={TONES[vote]}>{VOTES_CAST[vote]}</Badge>{:else}<Badge tone="warn">Not voted</Badge>{/if}
