// The exports, by the names that the page and the command offer.
import { exportCsv } from './csv';
import { exportKoinly } from './koinly';
import { exportJson } from './statement';

export const EXPORT_FORMATS = {
  csv: { write: exportCsv, extension: 'csv', type: 'text/csv' },
  koinly: { write: exportKoinly, extension: 'koinly.csv', type: 'text/csv' },
  json: { write: exportJson, extension: 'json', type: 'application/json' },
} as const;

export type ExportFormat = keyof typeof EXPORT_FORMATS;
