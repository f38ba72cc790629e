// perdix backup and perdix restore-backup: the wallets of `perdix api`, to and from one encrypted file
// (docs/reference/backup.md).
import { existsSync } from 'node:fs';
import { PerdixError } from '../../workers/base';
import { lockFolder, openBackups, openReader, readWhole } from '../../workers/platform/node';
import { MAX_BACKUP_BYTES, readEnvelope, type RestoredBackup } from '../../workers/wallet';
import { EXIT, type Arguments, type Command } from '../command';
import { writeNew } from '../new-file';
import { passwordOption, withPrompts } from '../prompts';
import { withClient } from '../store';
import { walletsFolder } from '../wallets/open';

const OPTIONS = { data: { value: 'DIR', help: 'The folder of "perdix api"' }, ...passwordOption("the backup's") };

/** Null if the store does not open: wallets must be saved and restored whatever state the chain data is in. */
const statusOf = (args: Arguments) => withClient(args, (client) => client.status(), openReader).catch(() => null);

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;
const leftOut = (skipped: string[]) => skipped.map((message) => `Left out: ${message}`);
const exitCodeOf = (skipped: string[]) => (skipped.length > 0 ? EXIT.unfinished : EXIT.done);

function walletLine({ id, name, added, onlyOn }: RestoredBackup['wallets'][number]): string {
  const elsewhere = onlyOn ? ` It belongs to another network (${onlyOn}), so it is not listed here.` : '';
  return `${added ? 'Added' : 'Already here'}: ${name} (${id}).${elsewhere}`;
}

export const backup: Command = {
  name: 'backup',
  usage: 'FILE --data DIR [options]',
  summary: 'Save the wallets, keys and labels in a folder as one encrypted file',
  operands: { least: 1, most: 1 },
  options: OPTIONS,
  async run(args) {
    const [path = ''] = args.operands;
    if (!existsSync(walletsFolder(args))) {
      throw new PerdixError('input', `There are no wallets in ${args.required('data')}.`);
    }
    if (existsSync(path)) throw new PerdixError('input', `${path} exists already. Choose another name.`);
    const password = await withPrompts((prompts) =>
      prompts.password(args, 'Choose a password for the backup: ', { fresh: true }),
    );
    const { file, wallets, skipped } = await openBackups(walletsFolder(args), () => statusOf(args)).backup(password);
    await writeNew(path, file);
    const text = [`Saved ${count(wallets, 'wallet')} in ${path}.`, ...leftOut(skipped)].join('\n');
    return { json: { file: path, wallets, skipped }, text, exitCode: exitCodeOf(skipped) };
  },
};

export const restoreBackup: Command = {
  name: 'restore-backup',
  usage: 'FILE --data DIR [options]',
  summary: 'Add the wallets, keys and labels of a backup file to a folder',
  operands: { least: 1, most: 1 },
  options: OPTIONS,
  async run(args) {
    const folder = args.required('data');
    const file = await readWhole(args.operands[0] ?? '', { atMost: MAX_BACKUP_BYTES }, 'input');
    // A wrong file is refused before the password is asked for.
    readEnvelope(file);
    const password = await withPrompts((prompts) => prompts.password(args, "The backup's password: "));
    const status = await statusOf(args);
    const backups = openBackups(walletsFolder(args), async () => status);
    // Another process that has the wallets open holds this lock.
    const unlock = await lockFolder(folder, 'store');
    const { createdAt, wallets, labels, skipped } = await backups.restoreBackup(file, password).finally(unlock);
    const text = [...wallets.map(walletLine), `Added ${count(labels, 'label')}.`, ...leftOut(skipped)].join('\n');
    return { json: { createdAt, wallets, labels, skipped }, text, exitCode: exitCodeOf(skipped) };
  },
};
