// Loads the WASM engine and calls it (engine/api/wasm/exports.cpp). The thread that does so serves the engine's files,
// so it must never block, and in a browser it must be a worker.
import { PerdixError } from '../client-api';
import type { ErrorKind } from '../types';
import { Disk, OPERATIONS, type Answer, type Folder, type Operation } from './disk';
import type { Methods } from './protocol';

// Bundling a page turns these into assets. The command's bundle is as deep as this file, so it keeps them as they are.
const SCRIPT_URL = new URL('../../dist/engine/perdix.mjs', import.meta.url);
const WASM_URL = new URL('../../dist/engine/perdix.wasm', import.meta.url);

/** `Engine::kExtraThreads`; the engine refuses to start with too few. */
const EXTRA_THREADS = 1;
export const MAX_THREADS = 64;

/** Pointers and sizes cross as 32-bit integers, which JavaScript reads as signed. */
type Pointer = number;

interface WasmModule {
  wasmMemory: WebAssembly.Memory;
  PThread: { unusedWorkers: Worker[]; terminateAllThreads(): void };
  _malloc(size: number): Pointer;
  _free(pointer: Pointer): void;
  _perdix_start(threads: number, workers: number): number;
  _perdix_new_request(jsonSize: number, bytesSize: number): Pointer;
  _perdix_request_json(request: Pointer): Pointer;
  _perdix_request_bytes(request: Pointer): Pointer;
  _perdix_call(request: Pointer, id: number): void;
  _perdix_finish_io(io: Pointer, failed: boolean, number: number, text: Pointer, textSize: number): void;
}

type Result<Method extends keyof Methods> = Methods[Method]['result'];
type Reply = { result: unknown } | { error: { kind: ErrorKind; message: string } };

interface Pending {
  resolve(reply: { result: never; bytes: Uint8Array }): void;
  reject(error: PerdixError): void;
}

const NO_BYTES = new Uint8Array();
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Engine {
  readonly #disk: Disk;
  readonly #pending = new Map<number, Pending>();
  #module!: WasmModule;
  #nextId = 0;
  #ended: PerdixError | undefined;
  /** Node does not wait for the engine's threads, but it waits for a timer. */
  #keepAlive: ReturnType<typeof setInterval> | undefined;

  private constructor(folder: Folder) {
    this.#disk = new Disk(folder);
  }

  static async start(folder: Folder, threads: number): Promise<Engine> {
    if (!Number.isInteger(threads) || threads < 1) {
      throw new PerdixError('input', `The number of threads must be 1 or more, not ${threads}.`);
    }
    const engine = new Engine(folder);
    await engine.#load(Math.min(threads, MAX_THREADS)).catch((error: unknown) => {
      engine.close();
      throw PerdixError.from(error, 'unsupported', 'The engine could not start');
    });
    return engine;
  }

  async call<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]['params'],
    bytes?: Uint8Array,
  ): Promise<Result<Method>> {
    return (await this.exchange(method, params, bytes)).result;
  }

  /** `call`, for the methods that answer with bytes too. */
  exchange<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]['params'],
    bytes: Uint8Array = NO_BYTES,
  ): Promise<{ result: Result<Method>; bytes: Uint8Array }> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const json = encoder.encode(JSON.stringify({ method, params }));
      const request = this.#module._perdix_new_request(json.length, bytes.length);
      if (!request) throw new PerdixError('internal', 'The engine is out of memory.');
      this.#view(this.#module._perdix_request_json(request), json.length).set(json);
      this.#view(this.#module._perdix_request_bytes(request), bytes.length).set(bytes);
      const id = this.#nextId++;
      this.#pending.set(id, { resolve, reject });
      this.#keepAlive ??= setInterval(() => {}, 60_000);
      this.#module._perdix_call(request, id);
    });
  }

  /** WASM memory never shrinks, so this is also the most that it has been. */
  memoryBytes(): number {
    this.#module.wasmMemory.grow(0);
    return this.#module.wasmMemory.buffer.byteLength;
  }

  /** Ends the threads where they stand, which a store survives as it survives a crash, and closes the files. */
  close(reason = new PerdixError('input', 'The client is closed.')) {
    if (this.#ended) return;
    this.#ended = reason;
    this.#module?.PThread.terminateAllThreads();
    this.#disk.close();
    for (const id of [...this.#pending.keys()]) this.#take(id)?.reject(reason);
  }

  async #load(threads: number) {
    const crashed = (cause: unknown) => this.close(new PerdixError('internal', `The engine crashed: ${String(cause)}`));
    const workers = threads + EXTRA_THREADS;
    const { default: createModule } = await import(/* @vite-ignore */ SCRIPT_URL.href);
    this.#module = await createModule({
      workers,
      locateFile: () => WASM_URL.href,
      // A bundler renames the script, which its threads load too. Under Node it keeps its name.
      mainScriptUrlOrBlob: SCRIPT_URL.protocol === 'file:' ? undefined : SCRIPT_URL.href,
      // Or else the runtime, which has no main(), ends its threads after the first reply.
      noExitRuntime: true,
      onAbort: crashed,
      onReply: this.#onReply.bind(this),
      onIo: this.#onIo.bind(this),
    });
    for (const worker of this.#module.PThread.unusedWorkers) worker.onerror = (event) => crashed(event.message);
    if (!this.#module._perdix_start(threads, workers)) throw new Error('its threads could not be made.');
  }

  /** Views are never kept: other threads grow the memory, and this one may not have heard of it yet. */
  #view(pointer: Pointer, size: number): Uint8Array {
    const memory = this.#module.wasmMemory;
    const [start, length] = [pointer >>> 0, size >>> 0];
    if (start + length > memory.buffer.byteLength) memory.grow(0);
    return new Uint8Array(memory.buffer, start, length);
  }

  #take(id: number): Pending | undefined {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (this.#pending.size === 0) {
      clearInterval(this.#keepAlive);
      this.#keepAlive = undefined;
    }
    return pending;
  }

  #onReply(id: number, json: Pointer, jsonSize: number, bytes: Pointer, bytesSize: number) {
    const pending = this.#take(id);
    try {
      const reply: Reply = JSON.parse(decoder.decode(this.#view(json, jsonSize).slice()));
      if ('error' in reply) throw new PerdixError(reply.error.kind, reply.error.message);
      pending?.resolve({ result: reply.result as never, bytes: this.#view(bytes, bytesSize).slice() });
    } catch (error) {
      pending?.reject(PerdixError.from(error));
    }
  }

  #onIo(io: Pointer, operation: number, file: number, offset: number, bytes: Pointer, size: number) {
    this.#disk.perform(OPERATIONS[operation] as Operation, file, offset, this.#view(bytes, size)).then(
      (answer) => this.#finishIo(io, false, answer),
      (error: Error) => this.#finishIo(io, true, error.message),
    );
  }

  #finishIo(io: Pointer, failed: boolean, answer: Answer) {
    if (this.#ended) return;
    if (typeof answer !== 'string') return this.#module._perdix_finish_io(io, failed, answer ?? 0, 0, 0);
    const text = encoder.encode(answer);
    const copy = this.#module._malloc(text.length + 1);
    if (!copy) return this.close(new PerdixError('internal', 'The engine is out of memory.'));
    this.#view(copy, text.length).set(text);
    this.#module._perdix_finish_io(io, failed, 0, copy, text.length);
    this.#module._free(copy);
  }
}
