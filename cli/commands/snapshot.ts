// perdix snapshot: the ledger at a store's tip, as one file (docs/internals/snapshots.md).
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { PerdixError } from '../../workers/base';
import { saveSnapshot } from '../../workers/client';
import { removeFile, replaceFileWith, systemCause } from '../../workers/platform/node';
import { interruption, type Command } from '../command';
import { fields, number } from '../output/text';
import { STORE_OPTIONS, withReader } from '../store';

function checkPlace(path: string) {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new PerdixError('input', `${path} is not a file. Choose another name.`);
}

export const snapshot: Command = {
  name: 'snapshot',
  usage: '--data DIR --out FILE [options]',
  summary: "Save the ledger at the store's tip as one file, and print its digest",
  operands: { least: 0, most: 0 },
  options: { ...STORE_OPTIONS, out: { value: 'FILE', help: 'The file to write, or to replace' } },
  async run(args) {
    const path = args.required('out');
    const draft = join(dirname(path), `.${basename(path)}.${process.pid}.part`);
    const signal = interruption();
    const saved = await withReader(args, async (client) => {
      try {
        checkPlace(path);
        return await replaceFileWith(path, { draft }, (file) =>
          saveSnapshot(client, async (bytes) => {
            if (signal.aborted) throw new PerdixError('storage', `Stopped. ${path} was not written.`);
            await file.appendFile(bytes);
          }),
        );
      } catch (error) {
        await Promise.allSettled([removeFile(draft)]);
        if (error instanceof PerdixError) throw error;
        throw new PerdixError('storage', `Could not write ${path}: ${systemCause(error)}.`);
      }
    });
    const text = fields([
      ['File', path],
      ['Slot', number(saved.slot)],
      ['Block', saved.hash],
      ['Digest', saved.digest],
    ]);
    return { json: saved, text };
  },
};
