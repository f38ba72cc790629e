<!-- @component The level at which a block or a transaction was checked. -->
<script lang="ts">
  import type { Validation } from '../../workers/protocol';
  import { LEVELS } from '../lib/wording';
  import { useSession } from '../state/context';
  import Badge from './Badge.svelte';
  import Icon from './Icon.svelte';

  const { level }: { level: Validation } = $props();
  const session = useSession();
</script>

{#if session.provisional}
  <span title="It was checked against a ledger that rests on the snapshot.">
    <Badge tone="warn">Provisional</Badge>
  </span>
{:else}
  <span title={LEVELS[level].checked}>
    <Badge tone={level === 'full' ? 'good' : undefined}>
      <Icon name="check" />{level === 'full' ? 'Checked in full' : 'Checked for consensus only'}
    </Badge>
  </span>
{/if}
