// perdix export: an ID's history for a spreadsheet or a tax tool (docs/history.md).
import { openWallets } from '../../workers/node/wallets';
import { EXPORT_FORMATS, type ExportFormat } from '../../workers/wallet/export/formats';
import { statementOf } from '../../workers/wallet/export/statement';
import { utcDays } from '../../workers/wallet/export/values';
import { UsageError, type Command } from '../command';
import { STORE_OPTIONS, withStore } from '../store';
import { GAP_OPTION } from './queries';

const FORMATS = Object.keys(EXPORT_FORMATS) as ExportFormat[];

export const exportHistory: Command = {
  name: 'export',
  usage: 'ID --data DIR [options]',
  summary: 'Print the history of an ID as CSV or JSON, for a spreadsheet or a tax tool',
  operands: { least: 1, most: 1 },
  options: {
    ...STORE_OPTIONS,
    ...GAP_OPTION,
    format: { value: FORMATS.join('|'), help: 'The layout (default: csv)' },
    from: { value: 'DATE', help: 'The first day in UTC, as 2025-01-01' },
    to: { value: 'DATE', help: 'The last day in UTC, which is included' },
  },
  async run(args) {
    const format = args.choice('format', FORMATS) ?? (args.has('json') ? 'json' : 'csv');
    if (args.has('json') && format !== 'json') throw new UsageError(`--json cannot go with --format ${format}.`);
    const [range, gap] = [utcDays(args.text('from'), args.text('to')), args.integer('gap', 1)];
    return withStore(args, async (client) => {
      const wallets = openWallets(client, args.required('data'));
      try {
        const account = await wallets.view(args.operands[0] ?? '', { gap });
        const json = statementOf(account, range);
        for (const warning of json.warnings) console.error(`Warning: ${warning}`);
        return { json, text: EXPORT_FORMATS[format].write(account, range), verbatim: true };
      } finally {
        await wallets.close();
      }
    });
  },
};
