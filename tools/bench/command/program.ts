// Runs one of the project's own programs under this Node, and reads the JSON that it prints.
import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import { PerdixError } from '../../../workers/base';

export function runProgram(program: string, args: string[]) {
  // A benchmark's mirror needs no names, which `publish` would fetch from public hosts.
  const env = { ...process.env, PERDIX_NAMES: 'none' };
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], { encoding: 'utf8', env });
  if (status !== 0) throw new PerdixError('input', `${basename(program)} failed.\n${stderr || stdout}`);
  return JSON.parse(stdout);
}
