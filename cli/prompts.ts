// Reads answers and secrets from a terminal, a pipe or a file. A secret is never an argument, which other users of the
// machine can see.
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { PerdixError } from '../workers/base';
import { readWhole } from '../workers/platform/node';
import { UsageError, type Arguments, type Option } from './command';

const LONGEST_FILE = 4096;

/** `whose` is a phrase such as "the backup's". */
export const passwordOption = (whose: string): Record<string, Option> => ({
  'password-file': {
    value: 'FILE',
    help: `A file whose first line is ${whose} password (default: ask, or read standard input)`,
  },
});

/** Windows PowerShell's `>` writes UTF-16, with a byte order mark. */
export async function readSecretFile(path: string): Promise<string> {
  const bytes = await readWhole(path, { atMost: LONGEST_FILE }, 'input');
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
}

function openInput(terminal: boolean, output: Writable) {
  const reader = createInterface({ input: process.stdin, output, terminal, historySize: 0 });
  return { reader, lines: reader[Symbol.asyncIterator]() };
}

const nowhere = () => new Writable({ write: (_chunk, _encoding, done) => done() });

/** From a pipe, each question takes the next line. */
export class Prompts {
  readonly #terminal = Boolean(process.stdin.isTTY);
  #input: ReturnType<typeof openInput> | undefined;

  /** Undefined if the input has ended. A terminal shows what is typed only if it is not `secret`. */
  async ask(question: string, { secret = true } = {}): Promise<string | undefined> {
    const echoes = this.#terminal && !secret;
    const { reader, lines } = (this.#input ??= openInput(this.#terminal, echoes ? process.stderr : nowhere()));
    if (echoes) reader.setPrompt(question);
    if (echoes) reader.prompt();
    else if (this.#terminal) process.stderr.write(question);
    const { value, done } = await lines.next();
    if (this.#terminal && !echoes) process.stderr.write('\n');
    // An open terminal would keep Ctrl-C for itself.
    if (this.#terminal) this.close();
    // PowerShell can start a pipe with a byte order mark.
    return done ? undefined : value.replace(/^\ufeff/, '');
  }

  /** A `fresh` password is being chosen, so a terminal asks for it twice. */
  async password(args: Arguments, question: string, { fresh = false } = {}): Promise<string> {
    const path = args.text('password-file');
    if (path) return (await readSecretFile(path)).split(/\r?\n/)[0]!;
    const password = await this.ask(question);
    if (password === undefined) {
      throw new UsageError('No password was given. Type it, pipe it in, or name a --password-file.');
    }
    if (fresh && this.#terminal && (await this.ask('Repeat it: ')) !== password) {
      throw new PerdixError('input', 'The two passwords differ.');
    }
    return password;
  }

  close(): void {
    this.#input?.reader.close();
    this.#input = undefined;
  }
}

export async function withPrompts<Result>(use: (prompts: Prompts) => Promise<Result>): Promise<Result> {
  const prompts = new Prompts();
  try {
    return await use(prompts);
  } finally {
    prompts.close();
  }
}
