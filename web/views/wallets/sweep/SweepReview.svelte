<!-- @component The last look at a sweep. Once it is sent, the account that gets the funds follows its transactions. -->
<script lang="ts">
  import { type Account, type Sweep } from '../../../../workers/wallet';
  import Ada from '../../../components/Ada.svelte';
  import Fact from '../../../components/Fact.svelte';
  import Figure from '../../../components/Figure.svelte';
  import Identifier from '../../../components/Identifier.svelte';
  import Notice from '../../../components/Notice.svelte';
  import TokenList from '../../../components/TokenList.svelte';
  import { departure } from '../../../lib/departure';
  import { counted } from '../../../lib/format';
  import { links } from '../../../lib/route';
  import { Action } from '../../../state/action.svelte';
  import { useSession } from '../../../state/context';
  import NoSending from '../../gateway/NoSending.svelte';
  import StaleWarning from '../../send/StaleWarning.svelte';
  import Step from '../add/Step.svelte';

  const { account, sweep, phrase, onback }: { account: Account; sweep: Sweep; phrase: string; onback: () => void } =
    $props();
  const session = useSession();
  const action = new Action();
  const count = $derived(sweep.transactions.length);
  let evenIfStale = $state(false);
  /** How many have left. After a failure, another try goes on from there. */
  let sent = $state(0);

  async function move() {
    const onward = departure();
    const signed = await session.wallets.api.daedalus.sign(sweep, phrase);
    for (const { cbor } of signed.slice(sent)) {
      await account.spending.send(cbor, { sources: session.profile.sources, evenIfStale });
      sent++;
    }
    onward.replace(links.wallet(account));
  }
</script>

<Step
  title="Review the move"
  step={[3, 3]}
  {action}
  error={action.problem?.message}
  next={sent > 0 ? 'Send the rest' : 'Move the funds'}
  doing={count > 1 ? `Sending ${Math.min(sent + 1, count)} of ${count}…` : 'Sending…'}
  onnext={move}
  {onback}
>
  <dl><Figure name="Arrives in {account.wallet.name}" main><Ada lovelace={sweep.lovelace} /></Figure></dl>
  {#if Object.keys(sweep.assets).length > 0}<TokenList assets={sweep.assets} />{/if}
  <dl>
    <Fact name="At its address"><Identifier text={sweep.to} what="address" /></Fact>
    <Fact name={count > 1 ? `Fees of ${count} transactions` : 'Fee'}><Ada lovelace={sweep.fee} /></Fact>
    {#if sweep.left.outputs > 0}<Fact name="Left behind"><Ada lovelace={sweep.left.lovelace} /></Fact>{/if}
  </dl>
  {#if count > 1}<p class="note">The old wallet has more outputs than fit in one transaction.</p>{/if}
  {#if sweep.left.outputs > 0}
    <p class="note">Perdix leaves {counted(sweep.left.outputs, 'output')} that would not pay for being moved.</p>
  {/if}
  {#if sent > 0 && !action.busy}
    <Notice tone="warn" title="{sent} of {count} transactions were sent">
      <p>The other funds are still in the old wallet. Send the rest now, or enter its phrase again later.</p>
    </Notice>
  {/if}
  <NoSending />
  <StaleWarning bind:accepted={evenIfStale} />
</Step>
