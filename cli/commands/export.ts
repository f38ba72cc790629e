// perdix export: an ID's history for a spreadsheet or a tax tool (docs/reference/history.md).
import { provisionalNote } from '../../workers/client';
import { openWallets } from '../../workers/platform/node';
import {
  EXPORT_FORMATS,
  exportScopeOf,
  inPieces,
  jsonLines,
  statementOf,
  TimeZone,
  type ExportFormat,
} from '../../workers/wallet';
import { UsageError, type Command } from '../command';
import { printPieces } from '../output/pieces';
import { ENGINE_OPTIONS, STORE_OPTIONS, withReader } from '../store';
import { GAP_OPTION } from './queries';

const FORMATS = Object.keys(EXPORT_FORMATS) as ExportFormat[];

export const exportHistory: Command = {
  name: 'export',
  usage: 'ID --data DIR [options]',
  summary: "Print a history as CSV or JSON. For a wallet's taxes, the ID is its account key",
  operands: { least: 1, most: 1 },
  options: {
    ...STORE_OPTIONS,
    ...ENGINE_OPTIONS,
    ...GAP_OPTION,
    format: { value: FORMATS.join('|'), help: 'The layout (default: csv)' },
    from: { value: 'DATE', help: 'The first day, as 2025-01-01' },
    to: { value: 'DATE', help: 'The last day, which is included' },
    'time-zone': { value: 'ZONE', help: 'The zone of those days, as Europe/Berlin, or "local" (default: UTC)' },
  },
  async run(args) {
    const format = args.choice('format', FORMATS) ?? (args.has('json') ? 'json' : 'csv');
    if (args.has('json') && format !== 'json') throw new UsageError(`--json cannot go with --format ${format}.`);
    const gap = args.integer('gap', 1);
    const zone = args.text('time-zone');
    const timeZone = zone?.toLowerCase() === 'local' ? TimeZone.local().name : zone;
    const options = { firstDay: args.text('from'), lastDay: args.text('to'), timeZone };
    // A bad day or zone is refused before the store is opened.
    exportScopeOf(options);
    return withReader(args, async (client) => {
      const wallets = openWallets(client, args.required('data'));
      try {
        const account = await wallets.view(args.operands[0] ?? '', { gap });
        const statement = statementOf(account, options);
        // Every command gives this one as it ends.
        const note = provisionalNote(account.provisional);
        for (const warning of statement.warnings) if (warning !== note) console.error(`Warning: ${warning}`);
        const lines = args.has('json') ? jsonLines(statement, 0) : EXPORT_FORMATS[format].lines(statement, options);
        await printPieces(inPieces(lines));
        return null;
      } finally {
        await wallets.close();
      }
    });
  },
};
