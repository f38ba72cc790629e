<!-- @component The money and the history of a stake address, an address, a payment credential or an account key. -->
<script lang="ts">
  import type { OwnerKind } from '../../../workers/protocol';
  import Answer from '../../components/Answer.svelte';
  import Card from '../../components/Card.svelte';
  import Heading from '../../components/Heading.svelte';
  import Identifier from '../../components/Identifier.svelte';
  import Notice from '../../components/Notice.svelte';
  import TokenList from '../../components/TokenList.svelte';
  import { counted } from '../../lib/format';
  import type { Viewer } from '../../lib/route';
  import { useSession } from '../../state/context';
  import { Query } from '../../state/query.svelte';
  import Incomplete from '../wallets/Incomplete.svelte';
  import History from './History.svelte';
  import Rewards from './Rewards.svelte';
  import Summary from './Summary.svelte';

  const TITLES: Record<OwnerKind, string> = {
    stake: 'Stake address',
    payment: 'Payment credential',
    address: 'Address',
    account: 'Account',
  };

  const { owner, cursor }: { owner: Viewer; cursor?: string } = $props();
  const session = useSession();
  const query = new Query((client) => client.balance(owner.id, { gap: owner.gap }));
  const title = $derived(query.answer ? TITLES[query.answer.kind] : 'Balance');
</script>

<Heading {title}>
  <Identifier text={query.answer?.id ?? owner.id} what={title.toLowerCase()} whole />
</Heading>

<Answer {query}>
  {#snippet children(balance)}
    {const tokens = $derived(Object.keys(balance.assets).length)}
    {const rewarded = $derived(Boolean(balance.rewards?.length || balance.otherCredits?.length))}
    <Incomplete />
    <Summary {balance} {owner} />
    {#if balance.mayLackAddresses}
      <Notice tone="warn" title="This balance may be too low">
        <p>
          Without the account’s whole history, addresses that were emptied look unused, and funds beyond a long run of
          them are not counted. {session.provisional
            ? 'They are once the proof ends.'
            : 'Watch the account and rescan to be sure.'}
        </p>
      </Notice>
    {/if}
    <div class={['stack', { split: tokens > 0 || rewarded }]}>
      <div class="stack holdings">
        {#if tokens > 0}
          <Card title={counted(tokens, 'token')}><TokenList assets={balance.assets} /></Card>
        {/if}
        {#if rewarded}<Rewards rewards={balance.rewards} otherCredits={balance.otherCredits} />{/if}
      </div>
      <History {owner} {cursor} />
    </div>
  {/snippet}
</Answer>

<style>
  :not(.split) > .holdings {
    display: none;
  }

  @media (min-width: 60rem) {
    .split {
      grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
      align-items: start;
    }

    .holdings {
      order: 1;
    }
  }
</style>
