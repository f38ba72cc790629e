// The Cardano Multiplatform Lib, which derives keys and encodes transactions. Its package expects a bundler to link its
// WASM. Linked here instead, one copy serves pages, workers and Node, and is fetched only when a wallet needs it.
import type * as Library from '@dcspark/cardano-multiplatform-lib-browser';
import { PerdixError } from '../client-api';
import { assets } from '../engine/assets';

export type Cml = typeof Library;

async function wasmBytes(): Promise<BufferSource> {
  const url = new URL(assets.cmlWasm);
  if (url.protocol === 'file:') return process.getBuiltinModule('node:fs/promises').readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`its host answered ${response.status}`);
  return response.arrayBuffer();
}

async function link(): Promise<Cml> {
  const [glue, bytes] = await Promise.all([
    import('@dcspark/cardano-multiplatform-lib-browser/cardano_multiplatform_lib_bg.js'),
    wasmBytes(),
  ]);
  const imports = { './cardano_multiplatform_lib_bg.js': glue as unknown as WebAssembly.ModuleImports };
  const { instance } = await WebAssembly.instantiate(bytes, imports);
  glue.__wbg_set_wasm(instance.exports);
  return glue as unknown as Cml;
}

let linked: Promise<Cml> | undefined;

export function loadCml(): Promise<Cml> {
  return (linked ??= link().catch((error: unknown) => {
    linked = undefined;
    throw PerdixError.from(error, 'internal', 'The library for keys and transactions did not load');
  }));
}
