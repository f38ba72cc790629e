#!/usr/bin/env node
// The perdix command (docs/reference/command.md): picks a command, prints what it returns, and turns failures into exit
// codes.
import { version } from '../package.json';
import { PerdixError, printable } from '../workers/base';
import { Arguments, EXIT, UsageError, type Command } from './command';
import { api } from './commands/api';
import { backup, restoreBackup } from './commands/backup';
import { checkBlocks } from './commands/check-blocks';
import { devnet } from './commands/devnet';
import { exportHistory } from './commands/export';
import { pay, submit } from './commands/pay';
import { publish } from './commands/publish';
import { epochs, history, status } from './commands/queries';
import { serve } from './commands/serve';
import { snapshot } from './commands/snapshot';
import { start } from './commands/start';
import { mend, raise, rescan, sync } from './commands/sync';
import { createWallet, listWallets, restoreWallet } from './commands/wallets';
import { commandHelp, generalHelp } from './output/help';

const COMMANDS: Command[] = [
  start,
  publish,
  serve,
  sync,
  raise,
  rescan,
  mend,
  status,
  epochs,
  history,
  exportHistory,
  snapshot,
  createWallet,
  restoreWallet,
  listWallets,
  pay,
  submit,
  api,
  backup,
  restoreBackup,
  checkBlocks,
  devnet,
];

const HELP_FLAGS = ['--help', '-h'];

function find(name: string): Command {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (!command) throw new UsageError(`There is no command "${name}".`);
  return command;
}

/** With no command, or only options of `start`, it is `start`. */
function withCommand(args: string[]): [string, ...string[]] {
  const [first, ...rest] = args;
  const option = /^--([^=]+)/.exec(first ?? '')?.[1] ?? '';
  return first === undefined || Object.hasOwn(start.options, option) ? [start.name, ...args] : [first, ...rest];
}

async function run([name, ...rest]: [string, ...string[]], json: boolean): Promise<number> {
  if (name === '--version') console.log(version);
  else if (name === 'help' && rest[0]) console.log(commandHelp(find(rest[0])));
  else if (name === 'help' || HELP_FLAGS.includes(name)) console.log(generalHelp(COMMANDS));
  else if (rest.some((arg) => HELP_FLAGS.includes(arg))) console.log(commandHelp(find(name)));
  else {
    const command = find(name);
    const outcome = await command.run(new Arguments(command, rest));
    if (outcome) console.log(json ? JSON.stringify(outcome.json) : printable(outcome.text));
    return outcome?.exitCode ?? EXIT.done;
  }
  return EXIT.done;
}

function report(thrown: unknown, [name]: string[], json: boolean): number {
  const { kind, message } = PerdixError.from(thrown);
  console.error(`perdix: ${printable(message)}`);
  if (thrown instanceof UsageError) {
    console.error(`See "perdix ${COMMANDS.some((command) => command.name === name) ? `${name} ` : ''}--help".`);
  }
  if (json) console.log(JSON.stringify({ error: { kind, message } }));
  return kind === 'input' ? EXIT.usage : EXIT.unfinished;
}

// A reader such as `head` may leave before the output ends, which Windows calls EOF, and a terminal may be closed.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (!['EPIPE', 'EOF', 'EIO'].includes(error.code ?? '')) throw error;
  });
}

const args = withCommand(process.argv.slice(2));
const json = args.includes('--json');
process.exitCode = await run(args, json).catch((thrown: unknown) => report(thrown, args, json));
