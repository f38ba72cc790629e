<!-- @component What an old Daedalus wallet holds, and the choice of the account that gets it. -->
<script lang="ts">
  import { canSign, type Account, type DaedalusFunds, type Sweep } from '../../../../workers/wallet';
  import { PerdixError } from '../../../../workers/base';
  import Ada from '../../../components/Ada.svelte';
  import Figure from '../../../components/Figure.svelte';
  import Heading from '../../../components/Heading.svelte';
  import Icon from '../../../components/Icon.svelte';
  import Notice from '../../../components/Notice.svelte';
  import TokenList from '../../../components/TokenList.svelte';
  import { counted } from '../../../lib/format';
  import { Action } from '../../../state/action.svelte';
  import { useSession } from '../../../state/context';
  import Step from '../add/Step.svelte';
  import NewWallet from './NewWallet.svelte';
  import SweepReview from './SweepReview.svelte';

  const { phrase, funds, onback }: { phrase: string; funds: DaedalusFunds; onback: () => void } = $props();
  const session = useSession();
  const { wallets } = session;
  const action = new Action();
  let creating = $state(false);
  let picked = $state<string>();
  let drafted = $state.raw<{ account: Account; sweep: Sweep }>();

  /** A watched account may be anyone's. The newest wallet comes first, since it may have been made for this. */
  const choices = $derived(
    wallets.list
      .filter(canSign)
      .toReversed()
      .flatMap(({ id, name, accounts }) =>
        accounts.map((info) => ({
          key: `${id}/${info.index}`,
          id,
          info,
          title: accounts.length > 1 ? `${name} · ${info.name}` : name,
        })),
      ),
  );
  const chosen = $derived(choices.find(({ key }) => key === picked) ?? choices[0]);
  const addresses = $derived(new Set(funds.outputs.map(({ address }) => address)).size);

  async function review() {
    if (!chosen) throw new PerdixError('input', 'First create the wallet that is to get the funds.');
    const account = await wallets.api.account(chosen.id, chosen.info.index);
    drafted = { account, sweep: await wallets.api.daedalus.draft(funds, account.freshAddress().address) };
  }
</script>

{#if creating}
  <NewWallet onleave={() => ([creating, picked] = [false, undefined])} />
{:else}
  <div class="narrow stack">
    <Heading title="Move old Daedalus funds" />
    {#if drafted}
      <SweepReview {...drafted} {phrase} onback={() => (drafted = undefined)} />
    {:else}
      <Step
        title="Choose where they go"
        step={[2, 3]}
        {action}
        error={action.problem?.message}
        next="Review"
        onnext={review}
        {onback}
      >
        <div>
          <dl>
            <Figure name="Found in a Daedalus wallet of the Byron era" main><Ada lovelace={funds.lovelace} /></Figure>
          </dl>
          <p class="note">
            {counted(funds.outputs.length, 'output')} at {addresses}
            {addresses === 1 ? 'address' : 'addresses'}{session.provisional
              ? ', by a snapshot that is not proven yet'
              : ''}
          </p>
        </div>
        {#if Object.keys(funds.assets).length > 0}<TokenList assets={funds.assets} />{/if}
        {#if funds.moving > 0}
          <Notice tone="calm">
            <p>A pending transaction is already moving {counted(funds.moving, 'other output')}.</p>
          </Notice>
        {/if}
        <p>
          A wallet of that kind cannot stake, and Perdix does not keep its keys. Move its funds into a modern wallet.
        </p>
        {#if chosen}
          <label>
            <strong>Move them to</strong>
            <select value={chosen.key} onchange={({ currentTarget }) => (picked = currentTarget.value)}>
              {#each choices as { key, title } (key)}<option value={key}>{title}</option>{/each}
            </select>
          </label>
        {/if}
        <div>
          <button type="button" class="button" onclick={() => (creating = true)}>
            <Icon name="plus" />Create a new wallet
          </button>
        </div>
      </Step>
    {/if}
  </div>
{/if}

<style>
  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.3rem;
  }
</style>
