<!-- @component All that a draft does: what leaves, for whom, and at what cost. -->
<script lang="ts">
  import { messageLines, parseAddress } from '../../../workers/wallet';
  import Ada from '../../components/Ada.svelte';
  import Delegation from '../../components/Delegation.svelte';
  import Fact from '../../components/Fact.svelte';
  import Notice from '../../components/Notice.svelte';
  import Time from '../../components/Time.svelte';
  import { sum } from '../../lib/amounts';
  import { counted } from '../../lib/format';
  import { useAccount } from '../../state/context';
  import Message from '../history/Message.svelte';
  import type { Proposal } from './checkout.svelte';
  import Payee from './Payee.svelte';

  const { intent, draft }: Pick<Proposal, 'intent' | 'draft'> = $props();
  const account = useAccount();

  const payments = $derived(draft.outputs.filter(({ change }) => !change));
  const leaving = $derived(payments.filter(({ address }) => !account.current.owns(address)));
  const net = $derived(BigInt(draft.refund) - sum([draft.fee, draft.deposit, ...leaving.map((it) => it.lovelace)]));
  const lines = $derived(messageLines(intent.message ?? ''));
  const paysScript = $derived(payments.some(({ address }) => parseAddress(address).payment?.script));
  const { spending } = $derived(account.current);
  const emptiesAccount = $derived(intent.everythingTo !== undefined && !intent.inputs);
  const spendsAttachment = $derived(draft.inputs.some(({ cbor }) => cbor));
</script>

{#each payments as { address, lovelace, assets }, at (at)}<Payee
    {address}
    {lovelace}
    {assets}
    handles={draft.handles}
  />{/each}
{#if lines.length > 0}<Message {lines} />{/if}

<dl>
  <Delegation pool={intent.pool} drep={intent.drep} />
  {#if draft.withdrawn !== '0'}<Fact name="Rewards withdrawn"><Ada lovelace={draft.withdrawn} /></Fact>{/if}
  {#if draft.deposit !== '0'}<Fact name="Deposit, refundable"><Ada lovelace={draft.deposit} /></Fact>{/if}
  {#if draft.refund !== '0'}<Fact name="Deposit returned"><Ada lovelace={draft.refund} /></Fact>{/if}
  <Fact name="Fee"><Ada lovelace={draft.fee} /></Fact>
  <Fact name="Change to your total"><Ada lovelace={net} signed /></Fact>
  <Fact name="Expires"><Time time={draft.expiresAt} /></Fact>
</dl>

{#if paysScript}
  <Notice tone="warn" title="This pays a script">
    <p>It carries no datum. Many scripts can never spend such a payment, so use the dApp’s own page if it has one.</p>
  </Notice>
{/if}
{#if draft.dust !== '0'}
  <Notice tone="warn" title="The fee is above the minimum">
    <p>It includes <Ada lovelace={draft.dust} /> that is left over, and too little to come back as change.</p>
  </Notice>
{/if}
{#if spendsAttachment}
  <Notice tone="warn" title="This spends an output with a datum or a script">
    <p>Its ada and tokens are kept, but a dApp that refers to that output will no longer find it.</p>
  </Notice>
{/if}
{#if draft.left}
  {const { outputs, lovelace, assets, rewards } = $derived(draft.left)}
  {const kinds = $derived(Object.keys(assets).length)}
  <Notice tone="warn" title="Not everything goes">
    {#if outputs > 0}
      <p>
        One transaction has no room for the last {counted(outputs, 'output')}, with
        <Ada {lovelace} />{kinds > 0 ? ` and ${counted(kinds, 'token')}` : ''}. Send everything again for the rest.
      </p>
    {/if}
    {#if rewards !== '0'}
      <p>Rewards of <Ada lovelace={rewards} /> stay until your vote is delegated, which you can do under Stake.</p>
    {/if}
  </Notice>
{/if}
{#if emptiesAccount && spending.usable().length < spending.available().length}
  <p class="note">Your frozen outputs stay. You can unfreeze them under Outputs.</p>
{/if}
{#if emptiesAccount && leaving.length > 0 && spending.stake()?.registered}
  <p class="note">The stake key’s deposit stays locked. To send it too, first deregister under Stake.</p>
{/if}
