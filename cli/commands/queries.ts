// The commands that answer from a store alone: perdix status, epochs and history.
import { provisionalStart, staleStoreWarning } from '../../workers/client';
import { openWallets } from '../../workers/platform/node';
import type { Status } from '../../workers/protocol';
import type { Command, Option } from '../command';
import { forEachId } from '../ids';
import { describeHistory } from '../output/history';
import { warn } from '../output/progress';
import { describeEpochs, describeStatus, exitCodeOf } from '../output/status';
import { ENGINE_OPTIONS, STORE_OPTIONS, withReader } from '../store';

export const GAP_OPTION: Record<string, Option> = {
  gap: { value: 'N', help: "An account key's address gap (default: 20)" },
};

function warnIfStale(tipTime: number | null) {
  const warning = staleStoreWarning(tipTime);
  if (warning) warn(`${warning} "perdix sync" brings the store up to date.`);
}

/** The JSON of `epochs` is a list and that of `history` has only IDs as keys, so each of their entries has the mark. */
const marked = (entry: object, status: Status) => (provisionalStart(status) ? { ...entry, provisional: true } : entry);

export const status: Command = {
  name: 'status',
  usage: '--data DIR [options]',
  summary: "Show a store's tip, and what was checked",
  operands: { least: 0, most: 0 },
  options: STORE_OPTIONS,
  async run(args) {
    const json = await withReader(args, async (_, status) => status);
    return { json, text: describeStatus(json), exitCode: exitCodeOf(json) };
  },
};

export const epochs: Command = {
  name: 'epochs',
  usage: '--data DIR [options]',
  summary: 'List the epochs of a store, with their nonces, pots and stake',
  operands: { least: 0, most: 0 },
  options: STORE_OPTIONS,
  async run(args) {
    const [rows, status] = await withReader(args, async (client, status) => [await client.epochs(), status] as const);
    warnIfStale(status.tipTime);
    return { json: rows.map((row) => marked(row, status)), text: describeEpochs(rows) };
  },
};

export const history: Command = {
  name: 'history',
  usage: 'ID… --data DIR [options]',
  summary: 'Show the balance and history of stake addresses, addresses, payment credentials or account keys',
  operands: { least: 1, most: Infinity },
  options: { ...STORE_OPTIONS, ...ENGINE_OPTIONS, ...GAP_OPTION },
  async run(args) {
    const gap = args.integer('gap', 1);
    return withReader(args, async (client, status) => {
      const histories = await forEachId(args.operands, (id) => client.history(id, { gap }));
      warnIfStale(histories[0]?.[1].asOf?.time ?? null);
      const wallets = openWallets(client, args.required('data'));
      try {
        if (!args.has('json')) await wallets.tokens.load(histories.flatMap(([, { assets }]) => Object.keys(assets)));
        const describe = () => histories.map(([id, found]) => describeHistory(id, found, status, wallets.tokens));
        return {
          json: Object.fromEntries(histories.map(([id, found]) => [id, marked(found, status)])),
          text: args.has('json') ? '' : describe().join('\n\n'),
        };
      } finally {
        await wallets.close();
      }
    });
  },
};
