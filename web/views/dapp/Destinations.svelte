<!-- @component A transaction's outputs. Those that are not plainly the account's come first, and none of them is hidden. -->
<script lang="ts">
  import Ada from '../../components/Ada.svelte';
  import Badge from '../../components/Badge.svelte';
  import Card from '../../components/Card.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Rows from '../../components/Rows.svelte';
  import TokenChips from '../../components/TokenChips.svelte';
  import Lookalike from '../contacts/Lookalike.svelte';
  import Datum from '../transaction/Datum.svelte';
  import type { Payee } from './reviewed';

  const HOLDERS = {
    own: { name: 'Yours', tone: 'good' },
    otherStake: { name: 'Yours, without your stake key', tone: 'warn' },
    lookalike: { name: 'Not yours, despite your stake key', tone: 'warn' },
    script: { name: 'A script', tone: undefined },
    other: { name: 'Someone else', tone: undefined },
  } as const;

  const { outputs }: { outputs: Payee[] } = $props();
  const own = $derived(outputs.filter(({ holder }) => holder === 'own'));
  const others = $derived(outputs.filter(({ holder }) => holder !== 'own'));
</script>

{#if outputs.length > 0}
  <Card title="Paid to">
    <Rows items={[...others, ...own]} first={others.length + 2}>
      {#snippet row({ holder, address, lovelace, assets, attachment, datum, datumHash, contact, resembles })}
        <div class="spread head">
          <span class="cluster">
            <Badge tone={HOLDERS[holder].tone}>{HOLDERS[holder].name}</Badge>
            {#if contact}<strong><bdi>{contact}</bdi></strong> <Badge>Contact</Badge>{/if}
            {#if attachment}<Badge>With a datum or script</Badge>{/if}
          </span>
          <Ada {lovelace} />
        </div>
        <Identifier text={address} what="address" whole={holder !== 'own'} />
        <div class="cluster"><TokenChips {assets} limit={6} expandable /></div>
        {#if resembles}<div class="warning"><Lookalike {resembles} /></div>{/if}
        <Datum {datum} {datumHash} />
      {/snippet}
    </Rows>
  </Card>
{/if}

<style>
  .head {
    margin-bottom: 0.3rem;
  }

  .warning {
    margin-top: 0.5rem;
  }

  .head > :global(data) {
    margin-left: auto;
  }
</style>
