<!-- @component What the open store's files hold. -->
<script lang="ts">
  import { provisionalStart } from '../../../workers/client';
  import type { Status } from '../../../workers/protocol';
  import Card from '../../components/Card.svelte';
  import { formatBytes } from '../../lib/format';

  const { status, title }: { status: Status; title: string } = $props();
  const archive = $derived(status.keeping === 'archive');
  const parts = $derived([
    {
      key: 'chain',
      name: 'Blocks',
      holds: provisionalStart(status)
        ? 'Those since the snapshot, and those that the proof keeps.'
        : archive
          ? `The whole chain, compressed from ${formatBytes(status.chainBytes)}.`
          : 'Only the newest ones.',
    },
    { key: 'ledger', name: 'Ledger', holds: 'Unspent outputs, stake, rewards and governance.' },
    {
      key: 'indices',
      name: 'Indices',
      holds: archive ? 'They find any address or transaction.' : 'They find balances, and the watched histories.',
    },
    { key: 'restorePoints', name: 'Restore points', holds: 'Older states, for rollbacks and for mending.' },
  ] as const);
</script>

<Card title="{title} takes {formatBytes(status.storeBytes)}">
  <div class="shares" aria-hidden="true">
    {#each parts as { key } (key)}<span class={key} style:flex-grow={status.storage[key]}></span>{/each}
  </div>
  <ul class="rows">
    {#each parts as { key, name, holds } (key)}
      <li>
        <div class="spread">
          <span class="cluster"><span class="key {key}"></span><strong>{name}</strong></span>
          <data value={status.storage[key]}>{formatBytes(status.storage[key])}</data>
        </div>
        <p class="note">{holds}</p>
      </li>
    {/each}
  </ul>
</Card>

<style>
  .shares {
    display: flex;
    height: 1.5rem;
    mask: var(--barring);
  }

  .key {
    width: 0.7rem;
    height: 0.7rem;
    border-radius: 0.2rem;
  }

  .chain {
    background: var(--gauge);
  }

  .ledger {
    background: var(--accent);
  }

  .indices {
    background: var(--good);
  }

  .restorePoints {
    background: var(--outline);
  }
</style>
