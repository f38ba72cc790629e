<!-- @component The pools and DReps that a search has found by name, or that a link names. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import DelegateName from '../../components/DelegateName.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Pager from '../../components/Pager.svelte';
  import { links } from '../../lib/route';

  const PAGE_SIZE = 15;
  const WORDS = { pool: { title: 'Stake pools', what: 'pool’s id' }, drep: { title: 'DReps', what: 'DRep’s id' } };

  const { of, ids }: { of: 'pool' | 'drep'; ids: string[] } = $props();
  let offset = $state(0);
</script>

{#if ids.length > 0}
  <Card title={WORDS[of].title}>
    <ul class="rows">
      {#each ids.slice(offset, offset + PAGE_SIZE) as id (id)}
        <li class="spread" aria-label={id}>
          <DelegateName {of} {id} href={links[of](id)} />
          <Identifier text={id} what={WORDS[of].what} href={links[of](id)} />
        </li>
      {/each}
    </ul>
    <Pager label="Pages of {WORDS[of].title}" total={ids.length} size={PAGE_SIZE} bind:offset />
  </Card>
{/if}
