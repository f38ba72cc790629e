// The commands that answer from a store alone: perdix status, epochs and history.
import type { Status } from '../../workers/types';
import type { Command, Option } from '../command';
import { describeHistory } from '../output/history';
import { describeEpochs, describeStatus } from '../output/status';
import { STORE_OPTIONS, withStore } from '../store';

export const GAP_OPTION: Record<string, Option> = {
  gap: { value: 'N', help: "An account key's address gap (default: 20)" },
};

export const status: Command = {
  name: 'status',
  usage: '--data DIR [options]',
  summary: "Show a store's tip, and what was checked",
  operands: { least: 0, most: 0 },
  options: STORE_OPTIONS,
  async run(args) {
    const json = (await withStore(args, (client) => client.status())) as Status;
    return { json, text: describeStatus(json) };
  },
};

export const epochs: Command = {
  name: 'epochs',
  usage: '--data DIR [options]',
  summary: 'List the epochs of a store, with their nonces, pots and stake',
  operands: { least: 0, most: 0 },
  options: STORE_OPTIONS,
  async run(args) {
    const json = await withStore(args, (client) => client.epochs());
    return { json, text: describeEpochs(json) };
  },
};

export const history: Command = {
  name: 'history',
  usage: 'ID… --data DIR [options]',
  summary: 'Show the balance and history of stake addresses, addresses, payment credentials or account keys',
  operands: { least: 1, most: Infinity },
  options: { ...STORE_OPTIONS, ...GAP_OPTION },
  async run(args) {
    const gap = args.integer('gap', 1);
    const histories = await withStore(args, async (client) => {
      const found = [];
      for (const id of new Set(args.operands)) found.push([id, await client.history(id, { gap })] as const);
      return found;
    });
    return {
      json: Object.fromEntries(histories),
      text: histories.map(([id, found]) => describeHistory(id, found)).join('\n\n'),
    };
  },
};
