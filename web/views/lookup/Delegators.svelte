<!-- @component Which of the user's accounts delegate to a pool or a DRep, with the way to change that. -->
<script lang="ts">
  import Card from '../../components/Card.svelte';
  import { links } from '../../lib/route';
  import { nameOf, openOwnAccounts } from '../../state/own-accounts';

  const { of, id }: { of: 'pool' | 'drep'; id: string } = $props();
  const own = openOwnAccounts();
  const accounts = $derived(own.answer?.filter(({ current }) => current.kind === 'account') ?? []);
</script>

{#if accounts.length > 0}
  <Card title="Your wallets">
    <ul class="rows">
      {#each accounts as account (account)}
        <li class="spread">
          <a href={links.wallet(account.current, 'stake')}><bdi>{nameOf(account.current)}</bdi></a>
          <span class="note">{account.current.stake?.[of] === id ? 'Delegates to it' : 'Does not delegate to it'}</span>
        </li>
      {/each}
    </ul>
  </Card>
{/if}
