<!-- @component Names each saved record that cannot be read, and offers its way out. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { PerdixError, Rerun } from '../../../workers/base';
  import type { DamagedRecord, RecordTable } from '../../../workers/wallet';
  import Field from '../../components/Field.svelte';
  import Notice from '../../components/Notice.svelte';
  import { links } from '../../lib/route';
  import { Action } from '../../state/action.svelte';
  import { useWallets } from '../../state/context';
  import FormDialog from './manage/FormDialog.svelte';

  const SUBJECTS: Record<RecordTable, string> = {
    wallets: 'The record',
    keys: 'The keys',
    labels: 'The labels',
    payments: 'The sent payments',
    furthest: 'The saved addresses',
    tokens: 'Your settings for tokens',
    contacts: 'The address book',
    frozen: 'The list of frozen outputs',
    candidates: 'The list of possible accounts',
  };

  const wallets = useWallets();
  const action = new Action();
  let damaged = $state.raw<DamagedRecord[]>([]);
  let chosen = $state.raw<DamagedRecord | null>(null);
  let typed = $state('');
  const anyDamaged = $derived(damaged.length > 0);

  // If the records cannot be listed at all, the wallets' own failure says so.
  const reading = new Rerun(async () => void (damaged = await wallets.api.damaged().catch(() => damaged)));
  $effect(() => {
    // This reads every record, so it follows each new block only while there is a notice that might have to go.
    void (anyDamaged ? wallets.revision : wallets.list);
    untrack(() => reading.ask());
    return () => reading.cancel();
  });

  function titleOf({ table, wallet: id, account }: DamagedRecord): string {
    if (table === 'tokens' || table === 'contacts') return `${SUBJECTS[table]} cannot be read`;
    const wallet = wallets.list.find((other) => other.id === id);
    const info = wallet && wallet.accounts.length > 1 && wallet.accounts.find(({ index }) => index === account);
    return `${SUBJECTS[table]} of ${wallet ? `“${wallet.name}${info ? ` · ${info.name}` : ''}”` : 'a wallet'} cannot be read`;
  }

  const isVital = ({ table }: DamagedRecord) => table === 'wallets' || table === 'keys';

  async function dispose(record: DamagedRecord) {
    const { wallet, table, name } = record;
    if (isVital(record) && typed.trim().toLowerCase() !== 'remove') {
      throw new PerdixError('input', 'Type “remove” to confirm.');
    }
    await wallets.change((api) => (isVital(record) ? api.remove(wallet) : api.clearDamaged(table, name)));
    onclose();
  }

  function onclose() {
    chosen = action.problem = null;
    typed = '';
  }
</script>

{#each damaged as record (`${record.table}/${record.name}`)}
  <Notice tone="warn" title={titleOf(record)}>
    <p class="message">{record.message}</p>
    {#snippet actions()}
      {#if record.problem === 'damaged'}
        {#if isVital(record)}<a class="button" href={links.restore}>Restore from the phrase</a>{/if}
        <a class="button" href={links.backup}>Restore from a backup</a>
        {#if record.table !== 'keys'}
          <button type="button" class="button" onclick={() => (chosen = record)}>
            {isVital(record) ? 'Remove this wallet' : 'Clear this record'}
          </button>
        {/if}
      {/if}
    {/snippet}
  </Notice>
{/each}

{#if chosen}
  {const record = $derived(chosen)}
  <FormDialog
    title={isVital(record) ? 'Remove the damaged wallet' : 'Clear the damaged record'}
    confirm={isVital(record) ? 'Remove it' : 'Clear it'}
    danger
    {action}
    onconfirm={() => dispose(record)}
    {onclose}
  >
    {#if isVital(record)}
      <Notice tone="warn" title="Without the recovery phrase or a backup, its funds are lost for good">
        <p>This deletes the wallet’s keys and labels from this browser. A restore would keep the labels.</p>
      </Notice>
      <Field label="To confirm, type “remove”" bind:value={typed} />
    {:else if record.table === 'payments'}
      <p>
        Perdix will no longer know what this account has sent lately. A payment that was pending can still go through,
        usually for up to two hours. Wait that long, and look in History, before you pay the same bill again.
      </p>
    {:else}
      <p>The wallet goes on without what this record held. Its funds are not affected.</p>
    {/if}
  </FormDialog>
{/if}

<style>
  .message {
    overflow-wrap: anywhere;
  }
</style>
