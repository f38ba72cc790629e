<!-- @component Saves the history as a file. It starts from History's filters and zone, so it holds the same rows. -->
<script lang="ts">
  import { provisionalNote } from '../../../workers/client';
  import {
    EXPORT_FORMATS,
    exportInPieces,
    exportScopeOf,
    exportWarnings,
    KINDS,
    type ExportFormat,
    type ExportOptions,
  } from '../../../workers/wallet';
  import Choice from '../../components/Choice.svelte';
  import Dialog from '../../components/Dialog.svelte';
  import Field from '../../components/Field.svelte';
  import Notice from '../../components/Notice.svelte';
  import { blobOf, download } from '../../lib/download';
  import { counted } from '../../lib/format';
  import { Action } from '../../state/action.svelte';
  import { useAccount } from '../../state/context';
  import { LAST_DAY, type Filter } from './place.svelte';

  const FORMATS: Record<ExportFormat, { title: string; summary: string }> = {
    csv: { title: 'CSV', summary: 'For spreadsheets: fees, deposits, tokens and a running balance.' },
    koinly: { title: 'CSV for tax tools', summary: 'Sent, received and fee columns, in Koinly’s universal layout.' },
    json: { title: 'JSON', summary: 'For programs: the same rows, with opening and closing balances.' },
  };

  const { filter, zone, onclose }: { filter: Filter; zone: string; onclose: () => void } = $props();
  const account = useAccount();
  const action = new Action();
  const zoneId = $props.id();
  const zones = $derived([...new Set([zone, 'UTC', ...Intl.supportedValuesOf('timeZone')])]);
  let format = $state<ExportFormat>('csv');
  // svelte-ignore state_referenced_locally
  const chosen = $state({ ...filter, zone });

  const options: ExportOptions = $derived({
    firstDay: chosen.first,
    lastDay: chosen.last,
    timeZone: chosen.zone,
    text: chosen.text,
    kinds: chosen.kind ? [chosen.kind] : undefined,
  });
  /** Null while the days make no range. Download then says why. */
  const scope = $derived.by(() => {
    try {
      return exportScopeOf(options);
    } catch {
      return null;
    }
  });
  const total = $derived(
    scope &&
      account.current.rows({
        text: options.text,
        kinds: options.kinds,
        from: scope.from,
        to: scope.to,
        limit: 0,
      }).total,
  );
  const conditions = $derived([chosen.kind && KINDS[chosen.kind], chosen.text.trim()].filter(Boolean));
  // The filters have a notice of their own, and every dialog says if figures are provisional.
  const warnings = $derived(
    exportWarnings(account.current, { to: scope?.to, filter: null }).filter(
      (warning) => warning !== provisionalNote(account.current.provisional),
    ),
  );

  async function save() {
    const { extension, type } = EXPORT_FORMATS[format];
    const { wallet, info } = account.current;
    const part = [
      wallet.accounts.length > 1 && info.name,
      chosen.first,
      chosen.last,
      conditions.length > 0 && 'filtered',
      account.current.provisional && 'provisional',
    ];
    const name = ['history', wallet.name, ...part].filter(Boolean).join(' ');
    const file = await blobOf(exportInPieces(account.current, format, options));
    download(`${name.replace(/[^\p{L}\p{N}]+/gu, '-')}.${extension}`, file, type);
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
      <Field label="First day" type="date" max={LAST_DAY} bind:value={chosen.first} />
      <Field label="Last day" type="date" max={LAST_DAY} bind:value={chosen.last} />
      <p class="note">Both days are included. Leave them empty for the whole history.</p>
      <div class="zone">
        <label for={zoneId}>Time zone</label>
        <select id={zoneId} bind:value={chosen.zone}>
          {#each zones as name (name)}<option>{name}</option>{/each}
        </select>
      </div>
      {#if format === 'koinly'}<p class="note">The file states its times in UTC, as Koinly requires.</p>{/if}
    </div>
    {#if conditions.length > 0}
      <Notice tone="calm" title="History’s filters apply">
        <p>The file has only the rows that match <bdi>“{conditions.join('” and “')}”</bdi>, and says so.</p>
        {#snippet actions()}
          <button type="button" class="button small" onclick={() => Object.assign(chosen, { text: '', kind: '' })}>
            Drop these filters
          </button>
        {/snippet}
      </Notice>
    {/if}
    {#if warnings.length > 0}
      <Notice tone="warn" title="Before you rely on this file">
        {#each warnings as warning, index (index)}<p>{warning}</p>{/each}
      </Notice>
    {/if}
    <p role="status">{total === null ? '' : `${counted(total, 'row')} will be exported.`}</p>
    {#if action.problem}<p class="error" role="alert">{action.problem.message}</p>{/if}
    <div class="actions">
      <button type="button" class="button" onclick={onclose}>Cancel</button>
      <button class="button primary" aria-disabled={action.busy}>Download</button>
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

  .zone {
    display: grid;
    gap: 0.3rem;
    margin-top: 0.6rem;
  }

  label {
    font-weight: 600;
  }

  .zone,
  .note {
    grid-column: 1 / -1;
  }
</style>
