// The files of the `real-scripts` suite, from the archives in the shared data.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { decodeFirst } from 'cborg';
import { decompress } from 'fzstd';
import { unpackTar } from 'modern-tar';
import type { ScriptCase } from '../../../workers/protocol';
import { PROGRAMS_FILE, type Programs } from '../page/plan';

/** The size of a version such as 1.1.0, with which a flat program starts. */
const VERSION_SIZE = 3;

/**
 * The start of `[[(lam a (lam b (con unit ()))) (delay (con unit ()))] PROGRAM]`, in flat. Scalus's interface runs
 * every program as Plutus V3, which must return unit. It is a whole number of bytes, so the program's padding stays right.
 */
const RETURN_UNIT = [0x33, 0x22, 0x49, 0x85, 0x26];

type Files = Map<string, Uint8Array>;

async function filesIn(archive: string): Promise<Files> {
  const entries = await unpackTar(decompress(readFileSync(archive)));
  return new Map(entries.flatMap(({ header, data }) => (data?.length ? [[basename(header.name), data] as const] : [])));
}

function scriptOf(flat: Uint8Array): string {
  const size = flat.length + RETURN_UNIT.length;
  const byteStringHead = [0x59, size >> 8, size & 0xff];
  const [version, term] = [flat.subarray(0, VERSION_SIZE), flat.subarray(VERSION_SIZE)];
  return Buffer.from([...byteStringHead, ...version, ...RETURN_UNIT, ...term]).toString('hex');
}

/** Each program has the budget of a whole transaction, and mainnet's cost model for Plutus V3 at that protocol. */
function programsOf(validation: Files, transactions: Files): Programs {
  const scripts = [...validation].filter(([name]) => name.endsWith('.flat')).map(([, flat]) => scriptOf(flat));
  const at = (protocol: number, costs: number[]): ScriptCase[] => {
    const setting = { language: 3, protocol, costModel: costs.map(String), steps: '10000000000', memory: '14000000' };
    return scripts.map((script) => ({ ...setting, script, arguments: [] }));
  };
  // A file of transactions starts with its era, its protocol, and its cost models by the language's number from 0.
  const [[, , earlier]] = decodeFirst(transactions.get('mainnet-conway-pv10.cbor') ?? Buffer.of(), { useMaps: true });
  const later = JSON.parse(new TextDecoder().decode(validation.get('cost-models-mainnet-645.json')));
  return { atProtocol10: at(10, earlier.get(2)), atProtocol11: at(11, later.PlutusV3) };
}

/** By name: the files of transactions, and `PROGRAMS_FILE`. Empty without the shared data. */
export async function realScriptFiles(data: string): Promise<Files> {
  const archiveOf = (name: string) => join(data, `conformance/${name}.tar.zst`);
  if (!existsSync(archiveOf('script-txs'))) return new Map();
  const transactions = await filesIn(archiveOf('script-txs'));
  const programs = programsOf(await filesIn(archiveOf('plutus-validation')), transactions);
  return transactions.set(PROGRAMS_FILE, Buffer.from(JSON.stringify(programs)));
}
