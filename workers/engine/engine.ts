// Loads the WASM engine and calls it (engine/api/wasm/exports.cpp). The thread that does so serves the engine's files,
// so it must never block, and in a browser it must be a worker.
import { PerdixError } from '../base/errors';
import { errorFromData, type ErrorData } from '../base/error-data';
import { assets, type AssetUrls } from './assets';
import {
  Disk,
  OPERATIONS,
  OUTCOMES,
  type Answer,
  type DiskError,
  type Folder,
  type Operation,
  type Outcome,
} from './disk';
import { MAX_MEMORY, MAX_THREADS } from './limits';
import { reserveMemory } from './memory';
import type { Events } from '../protocol/events';
import type { Methods } from '../protocol/methods';
import type { StageProgress } from '../protocol/types';

/** `Engine::kExtraThreads`; the engine refuses to start with too few. */
const EXTRA_THREADS = 1;
/** `Engine::kProofThreads`. Without them it runs no proof and no raise. */
const PROOF_THREADS = 2;
/** `kNoCall` in exports.cpp: what comes with this id is an event. */
const NO_CALL = 0;

/** Pointers and sizes cross as 32-bit integers, which JavaScript reads as signed. */
type Pointer = number;

interface WasmModule {
  wasmMemory: WebAssembly.Memory;
  PThread: { unusedWorkers: Worker[] };
  /** In engine/api/wasm/host.js. */
  endThreads(): void;
  _malloc(size: number): Pointer;
  _free(pointer: Pointer): void;
  _perdix_start(threads: number, workers: number): number;
  _perdix_out_of_memory(): number;
  _perdix_new_request(jsonSize: number, bytesSize: number): Pointer;
  _perdix_request_json(request: Pointer): Pointer;
  _perdix_request_bytes(request: Pointer): Pointer;
  _perdix_call(request: Pointer, id: number): void;
  _perdix_finish_io(io: Pointer, outcome: number, number: number, text: Pointer, textSize: number): void;
}

type Result<Method extends keyof Methods> = Methods[Method]['result'];
type Reply = { result: unknown } | { error: ErrorData };
type EngineEvent = { [Name in keyof Events]: { event: Name; data: Events[Name]; proof?: true } }[keyof Events];

declare global {
  /** Set by the tests, which check every reply and event against its schema (tests/support/replies). */
  var perdixInspectReply: ((method: string, result: unknown) => void) | undefined;
}

interface Pending {
  method: string;
  resolve(reply: { result: never; bytes: Uint8Array }): void;
  reject(error: PerdixError): void;
}

const NO_BYTES = new Uint8Array();
const encoder = new TextEncoder();
const decoder = new TextDecoder();

function outOfMemory(limit: number): PerdixError {
  const remedy = limit < MAX_MEMORY ? 'Raise the memory setting (--memory), or use fewer threads' : 'Use fewer threads';
  return new PerdixError(
    'internal',
    `The engine ran out of memory, with the memory setting at ${limit} MiB. What was committed is safe. ${remedy}.`,
    'memory',
  );
}

export class Engine {
  /** The most that its memory may grow to, in MiB. It is less than was asked for where the device refused that. */
  readonly memory: number;
  /** How far the running sync, raise or mend has come, as the engine last told. Null if none runs. */
  progress: StageProgress | null = null;
  /** The same for the proof of a provisional store. */
  proofProgress: StageProgress | null = null;
  /** Called when queries may answer differently from before. */
  onCommitted = () => {};
  /** The store's folder. The engine leaves alone the files in it that are not its own. */
  readonly folder: Folder;
  readonly #disk: Disk;
  readonly #pending = new Map<number, Pending>();
  readonly #end = new AbortController();
  #module!: WasmModule;
  #nextId = NO_CALL + 1;
  #filesClosed = Promise.resolve();
  /** Node does not wait for the engine's threads, but it waits for a timer. */
  #keepAlive: ReturnType<typeof setInterval> | undefined;

  private constructor(folder: Folder, memory: number) {
    this.memory = memory;
    this.folder = folder;
    this.#disk = new Disk(folder);
  }

  /** `module` is the wallet's unless given. The other is `DEVTOOLS`. */
  static async start(folder: Folder, threads: number, memory = MAX_MEMORY, module = assets): Promise<Engine> {
    const { wasmMemory, limit } = reserveMemory(memory);
    const engine = new Engine(folder, limit);
    await engine.#load(Math.min(threads, MAX_THREADS), wasmMemory, module).catch((error: unknown) => {
      engine.close(PerdixError.from(error, 'unsupported', 'The engine could not start'));
      throw engine.ended.reason;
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
      this.ended.throwIfAborted();
      const json = encoder.encode(JSON.stringify({ method, params }));
      const id = this.#nextId++;
      this.#pending.set(id, { method, resolve, reject });
      this.#keepAlive ??= setInterval(() => {}, 60_000);
      this.#enter((module) => {
        const request = module._perdix_new_request(json.length, bytes.length);
        this.#view(module._perdix_request_json(request), json.length).set(json);
        this.#view(module._perdix_request_bytes(request), bytes.length).set(bytes);
        module._perdix_call(request, id);
      });
    });
  }

  /** Aborted once it is closed or has crashed. Every call then fails, with this signal's reason. */
  get ended(): AbortSignal {
    return this.#end.signal;
  }

  /** After `close`. In a browser, closing files takes a moment. */
  get filesClosed(): Promise<void> {
    return this.#filesClosed;
  }

  /** WASM memory never shrinks, so this is also the most that it has been. */
  memoryBytes(): number {
    this.#module.wasmMemory.grow(0);
    return this.#module.wasmMemory.buffer.byteLength;
  }

  /** Ends the threads where they stand, which a store survives as it survives a crash, and closes the files. */
  close(reason = new PerdixError('input', 'The client is closed.')) {
    if (this.ended.aborted) return;
    this.#end.abort(reason);
    this.#module?.endThreads();
    this.#filesClosed = this.#disk.close();
    for (const id of [...this.#pending.keys()]) this.#take(id)?.reject(reason);
  }

  async #load(threads: number, wasmMemory: WebAssembly.Memory, { engineScript, engineWasm }: AssetUrls) {
    const workers = threads + EXTRA_THREADS + (this.folder.readOnly ? 0 : PROOF_THREADS);
    const { default: createModule } = await import(/* @vite-ignore */ engineScript);
    this.#module = await createModule({
      workers,
      wasmMemory,
      locateFile: () => engineWasm,
      // A bundler renames the script, which its threads load too. Under Node it keeps its name.
      mainScriptUrlOrBlob: engineScript.startsWith('file:') ? undefined : engineScript,
      // Or else the runtime, which has no main(), ends its threads after the first reply.
      noExitRuntime: true,
      onAbort: this.#onCrash.bind(this),
      onReply: this.#onReply.bind(this),
      onIo: this.#onIo.bind(this),
    });
    for (const worker of this.#module.PThread.unusedWorkers) {
      worker.onerror = (event) => {
        // In a browser the error would go on to the page. Under Node it is no event.
        event.preventDefault?.();
        this.#onCrash(event.message);
      };
    }
    if (!this.#module._perdix_start(threads, workers)) throw new Error('its threads could not be made.');
  }

  /** Runs the engine's code on this thread, where a crash is an exception. */
  #enter(action: (module: WasmModule) => void) {
    if (this.ended.aborted) return;
    // The thread that ran out may hold a lock, for which this one would wait without ever hearing of the crash.
    if (this.#module._perdix_out_of_memory()) return this.close(outOfMemory(this.memory));
    try {
      action(this.#module);
    } catch (error) {
      this.#onCrash(error);
    }
  }

  #onCrash(cause: unknown) {
    if (this.#module?._perdix_out_of_memory()) this.close(outOfMemory(this.memory));
    else this.close(new PerdixError('internal', `The engine crashed: ${String(cause)}`));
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
    const read = () => JSON.parse(decoder.decode(this.#view(json, jsonSize).slice()));
    if (id === NO_CALL) return this.#onEvent(read());
    const pending = this.#take(id);
    try {
      const reply: Reply = read();
      if ('error' in reply) throw errorFromData(reply.error);
      if (pending) globalThis.perdixInspectReply?.(pending.method, reply.result);
      pending?.resolve({ result: reply.result as never, bytes: this.#view(bytes, bytesSize).slice() });
    } catch (error) {
      pending?.reject(PerdixError.from(error));
    }
  }

  #onEvent({ event, data, proof }: EngineEvent) {
    globalThis.perdixInspectReply?.(event, data);
    if (event === 'progress') this[proof ? 'proofProgress' : 'progress'] = data;
    // The engine's own code is on the stack now, and the listener may call it.
    else queueMicrotask(() => this.onCommitted());
  }

  #onIo(io: Pointer, operation: number, file: number, offset: number, bytes: Pointer, size: number) {
    this.#disk.perform(OPERATIONS[operation] as Operation, file, offset, this.#view(bytes, size)).then(
      (answer) => this.#finishIo(io, 'done', answer),
      (error: DiskError) => this.#finishIo(io, error.outcome, error.message),
    );
  }

  #finishIo(io: Pointer, outcome: Outcome, answer: Answer) {
    const code = OUTCOMES.indexOf(outcome);
    this.#enter((module) => {
      if (typeof answer !== 'string') return module._perdix_finish_io(io, code, answer ?? 0, 0, 0);
      const text = encoder.encode(answer);
      const copy = module._malloc(text.length + 1);
      this.#view(copy, text.length).set(text);
      module._perdix_finish_io(io, code, 0, copy, text.length);
      module._free(copy);
    });
  }
}
