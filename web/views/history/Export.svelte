<script lang="ts">
  import { EXPORT_FORMATS, type ExportFormat } from '../../../workers/wallet/export/formats';
  import { utcDays } from '../../../workers/wallet/export/values';
  import { exportWarnings } from '../../../workers/wallet/export/warnings';
  import Choice from '../../components/Choice.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Field from '../../components/Field.svelte';
  import Notice from '../../components/Notice.svelte';
  import { download } from '../../lib/download';
  import { Action } from '../../state/action.svelte';
  import { useAccount } from '../../state/context';

  const FORMATS: Record<ExportFormat, { title: string; summary: string }> = {
    csv: { title: 'CSV', summary: 'For spreadsheets: fees, deposits, tokens and a running balance.' },
    koinly: { title: 'CSV for tax tools', summary: 'Sent, received and fee columns, in Koinly’s universal layout.' },
    json: { title: 'JSON', summary: 'For programs: the same rows, with opening and closing balances.' },
  };

  const { onclose }: { onclose: () => void } = $props();
  const account = useAccount();
  const action = new Action();
  let format = $state<ExportFormat>('csv');
  let first = $state('');
  let last = $state('');
  const warnings = $derived(exportWarnings(account.current));

  function save() {
    const { write, extension, type } = EXPORT_FORMATS[format];
    const { wallet, info } = account.current;
    const name = ['history', wallet.name, wallet.accounts.length > 1 && info.name, first, last].filter(Boolean);
    const content = write(account.current, utcDays(first, last));
    download(`${name.join(' ').replace(/[^\p{L}\p{N}]+/gu, '-')}.${extension}`, content, type);
    onclose();
  }
</script>

<Dialog title="Export the history" {onclose}>
  <form class="stack" onsubmit={action.submit(save)}>
    <fieldset>
      <legend class="spoken">Format</legend>
      <Choice options={FORMATS} bind:value={format} />
    </fieldset>
    <div class="days">
      <Field label="From (UTC)" type="date" max="9999-12-31" bind:value={first} />
      <Field label="Until (UTC)" type="date" max="9999-12-31" bind:value={last} />
      <p class="note">Both days are included. Leave them empty for the whole history.</p>
    </div>
    {#if warnings.length > 0}
      <Notice tone="warn" title="The history may be incomplete">
        {#each warnings as warning, index (index)}<p>{warning}</p>{/each}
      </Notice>
    {/if}
    {#if action.problem}<p class="error" role="alert">{action.problem.message}</p>{/if}
    <div class="actions">
      <button type="button" class="button" onclick={onclose}>Cancel</button>
      <button class="button primary">Download</button>
    </div>
  </form>
</Dialog>

<style>
  fieldset > :global(div) {
    grid-template-columns: minmax(0, 1fr);
  }

  .days {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 0.3rem 0.6rem;
  }

  .note {
    grid-column: 1 / -1;
  }
</style>
