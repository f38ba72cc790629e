// What a command is, and how it reads its arguments.
import { parseArgs } from 'node:util';
import { PerdixError } from '../workers/base';

export const EXIT = { done: 0, unfinished: 1, usage: 2, refused: 3 };

export interface Option {
  /** What the help calls its value. An option without one is a flag. */
  value?: string;
  repeats?: boolean;
  help: string;
}

export interface Outcome {
  json: unknown;
  /** The same, for people. */
  text: string;
  exitCode?: number;
}

export interface Command {
  name: string;
  /** What follows the name. */
  usage: string;
  summary: string;
  /** How many arguments it takes besides options. */
  operands: { least: number; most: number };
  options: Record<string, Option>;
  /** Null if it has printed its answer itself, as one must that is too long to hold in memory. */
  run(args: Arguments): Promise<Outcome | null>;
}

export const COMMON_OPTIONS: Record<string, Option> = { json: { help: 'Print one JSON value on standard output' } };

export class UsageError extends PerdixError {
  constructor(message: string) {
    super('input', message);
  }
}

export class Arguments {
  readonly operands: string[] = [];
  readonly #values = new Map<string, string[]>();

  constructor(command: Command, args: string[]) {
    const known = new Map(Object.entries({ ...command.options, ...COMMON_OPTIONS }));
    const types = [...known].map(([name, { value }]) => [name, { type: value ? 'string' : 'boolean' }] as const);
    for (const token of parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true }).tokens) {
      if (token.kind === 'positional') this.operands.push(token.value);
      if (token.kind !== 'option') continue;
      const { name, rawName, value } = token;
      const option = known.get(name);
      if (!option) throw new UsageError(`${command.name} has no option ${rawName}.`);
      if (!option.value && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
      if (option.value && (!value || value.startsWith('--'))) throw new UsageError(`${rawName} needs ${option.value}.`);
      if (option.value && !option.repeats && this.has(name)) throw new UsageError(`${rawName} is given twice.`);
      this.#values.set(name, [...this.all(name), value ?? '']);
    }
    const { least, most } = command.operands;
    if (this.operands.length > most) throw new UsageError(`Unexpected argument "${this.operands[most]}".`);
    if (this.operands.length < least) throw new UsageError(`Usage: perdix ${command.name} ${command.usage}`);
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  all(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  text(name: string): string | undefined {
    return this.all(name)[0];
  }

  required(name: string): string {
    const text = this.text(name);
    if (text === undefined) throw new UsageError(`--${name} is required.`);
    return text;
  }

  integer(name: string, least: number, most = Number.MAX_SAFE_INTEGER): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new UsageError(`--${name} must be a whole number ${range}, not "${text}".`);
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(name);
    const chosen = choices.find((choice) => choice === text);
    if (text !== undefined && !chosen)
      throw new UsageError(`--${name} must be ${choices.join(' or ')}, not "${text}".`);
    return chosen;
  }
}

/** SIGHUP is a terminal or a Windows console being closed, and SIGBREAK is Ctrl-Break on Windows. */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;
/** Under npx or npm, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ECHO_MS = 500;

/** Aborts on the first Ctrl-C or termination request. A second one ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const release = () => STOP_SIGNALS.forEach((signal) => process.off(signal, stop));
  function stop() {
    if (!controller.signal.aborted) setTimeout(release, ECHO_MS).unref();
    controller.abort();
  }
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  return controller.signal;
}
