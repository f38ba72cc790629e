// A wallet with a very long history, in both keeping modes.
import type { Bench } from '../bench';
import { showNumber } from '../report/format';
import { rowOf, type Table } from '../results';
import { SMALL_WALLETS } from '../trials/busy-wallet';
import { runTrial, type TrialResult } from '../trials/trial';
import { MEGA, lower } from './columns';

const KEEPINGS = { archive: 'An archive', wallet: 'Wallets only' } as const;

function sampleOf({ residentBytes = NaN, times }: TrialResult<'busyWallet'>) {
  return {
    ...times,
    resident: residentBytes / MEGA,
    forkRatio: times.fork / times.block,
    added: times.firstAdded + times.lastAdded,
    addedRatio: times.lastAdded / times.firstAdded,
  };
}

export async function busyWallet(bench: Bench): Promise<Table[]> {
  const chain = bench.bulkChain('busyWallet');
  const rows = [];
  for (const [keeping, label] of Object.entries(KEEPINGS) as [keyof typeof KEEPINGS, string][]) {
    const trial = () => bench.sample(() => runTrial('busyWallet', { ...chain, keeping }));
    rows.push(rowOf(keeping, label, (await bench.repeat(`A busy wallet: ${label}`, trial)).map(sampleOf)));
  }
  const { usedAddresses, transactions, utxos } = chain.end.wallet;
  return [
    {
      key: 'busyWallet',
      title: 'A busy wallet: its first launch',
      note:
        `${showNumber(transactions)} transactions, ${showNumber(utxos)} unspent outputs and ` +
        `${showNumber(usedAddresses)} used addresses, in an engine of 256 MiB. The peak includes the sync.`,
      columns: [
        lower('open', 'Opening', 'ms'),
        lower('payment', "A payment, with the password's hash", 'ms'),
        lower('exported', 'All as CSV', 'ms'),
        lower('emptyExport', 'An empty range', 'ms'),
        lower('search', 'A search', 'ms'),
        lower('resident', "The renderer's peak", 'MB'),
      ],
      rows,
    },
    {
      key: 'busyWalletAgain',
      title: 'Its second launch',
      note:
        "From the engine's start to the balance and the first page. Then the wallets' refresh after blocks and forks " +
        `that do not touch it, and ${SMALL_WALLETS} more wallets, each added and opened.`,
      columns: [
        lower('reopen', 'Reopening', 'ms'),
        lower('block', 'A block', 'ms'),
        lower('fork', 'A fork', 'ms'),
        lower('forkRatio', 'A fork, to a block', '×'),
        lower('added', 'Adding wallets', 'ms'),
        lower('addedRatio', 'The second half, to the first', '×'),
      ],
      rows,
    },
  ];
}
