// The mainnet-shaped chains beside the real blocks that they imitate. The server measures them all.
import type { Bench } from '../bench';
import type { ShapeTotals } from '../plan';
import { rowOf, type Table } from '../results';

/** A label, the total to show, the total to divide it by if any, and a factor. */
const MEASURES: [string, string, string?, number?][] = [
  ['Bytes in a block', 'rawBytes', 'blocks'],
  ['Transactions in a block', 'transactions', 'blocks'],
  ['Bytes in a transaction: median', 'txBytes50'],
  ['Bytes in a transaction: 90th centile', 'txBytes90'],
  ['Bytes in a transaction: 99th centile', 'txBytes99'],
  ['Inputs in a transaction', 'inputs', 'transactions'],
  ['Outputs in a transaction', 'outputs', 'transactions'],
  ['Signatures in a transaction', 'witnesses', 'transactions'],
  ['Redeemers in a transaction', 'redeemers', 'transactions'],
  ['Plutus steps budgeted in a MB, millions', 'megasteps', 'rawBytes', 1e6],
  ['Certificates and withdrawals in a transaction', 'stateChanges', 'transactions'],
  ['Credentials in a transaction, as far as the run shows', 'credentials', 'transactions'],
  ['Tokens in an output', 'tokens', 'outputs'],
  ['Different addresses in 100 outputs', 'addresses', 'outputs', 100],
  ['Outputs, % of bytes', 'outputBytes', 'rawBytes', 100],
  ['Scripts, % of bytes', 'scriptBytes', 'rawBytes', 100],
  ['Datums and redeemers, % of bytes', 'datumBytes', 'rawBytes', 100],
  ['Metadata, % of bytes', 'metadataBytes', 'rawBytes', 100],
  ['Packed, % of bytes', 'packedBytes', 'rawBytes', 100],
  ['Paying the busiest address, % of transactions', 'paysBusiest', 'transactions', 100],
  ['Paying the tenth busiest, % of transactions', 'paysTenth', 'transactions', 100],
  ['Inputs at most 10 blocks old, %', 'within10', 'agedInputs', 100],
  ['Inputs at most 100 blocks old, %', 'within100', 'agedInputs', 100],
  ['Inputs at most 1,000 blocks old, %', 'within1000', 'agedInputs', 100],
];

export async function shape(bench: Bench): Promise<Table[]> {
  const { long, lifelike, mainnet } = bench.bulkChain('shapes');
  const rows = MEASURES.map(([label, total, divisor, factor = 1]) => {
    const of = (totals: ShapeTotals = {}) => (factor * Number(totals[total])) / (divisor ? Number(totals[divisor]) : 1);
    return rowOf(total, label, [{ mainnet: of(mainnet), long: of(long), lifelike: of(lifelike) }]);
  });
  return [
    {
      key: 'shape',
      title: 'The shape of the forged chains',
      note: "Six runs from all along each, and the six runs of mainnet's blocks in the test data, if that is at hand.",
      columns: [
        { key: 'mainnet', label: 'Mainnet', unit: '' },
        { key: 'long', label: 'Plain', unit: '' },
        { key: 'lifelike', label: 'Lifelike', unit: '' },
      ],
      rows,
    },
  ];
}
