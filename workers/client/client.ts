// The client API over an engine on this thread. browser.ts and node.ts say where its files and sources are.
import { PerdixError } from '../base/errors';
import type { Client } from './client-api';
import { wholeHistory } from './history';
import { Subscribers } from './subscribers';
import type { Engine } from '../engine/engine';
import { forEachQuery, type Queries } from '../protocol/queries';
import type { OpenSource } from '../sources/source';
import type { Places } from '../start/places';
import { canSubmit, chainSize, submit } from '../sync/ask';
import { withChainSources, withSources } from '../sync/open-sources';
import { ProofPause } from '../sync/proof-pause';
import { mend, raise, rescan, sync } from '../sync/sync';

/**
 * Runs one job at a time, which stops with its own signal or when the client closes, and fails when the engine dies.
 * Subscribers hear of its last commit before it resolves.
 */
function lane(refusal: string, closing: AbortSignal, engine: Engine, subscribers: Subscribers) {
  let running: Promise<unknown> | undefined;
  return {
    idle: () => Promise.allSettled([running]),
    run<Result>(job: (signal: AbortSignal) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
      if (running) return Promise.reject(new PerdixError('input', refusal));
      // A job that waits for a source makes no call by which it would learn of the engine's end.
      const stop = AbortSignal.any([closing, engine.ended, ...(signal ? [signal] : [])]);
      const told = job(stop)
        .finally(() => subscribers.flush())
        .finally(() => engine.ended.throwIfAborted());
      return (running = told.finally(() => (running = undefined)));
    },
  };
}

/** The engine gets a string argument under its name, and beside it the fields of an object argument. */
function queriesOf(engine: Engine): Queries {
  return forEachQuery((name, parameters) => (...args: unknown[]) => {
    const parts = parameters.map(([key], at) => (typeof args[at] === 'object' ? args[at] : { [key]: args[at] }));
    return engine.call(name, Object.assign({}, ...parts));
  }) as Queries;
}

/** Takes the engine over, and closes it with the client. */
export async function createClient(engine: Engine, open: OpenSource, places?: Places): Promise<Client> {
  const store = await engine.call('open', { memory: engine.memory }).catch((error: unknown) => {
    engine.close();
    throw error;
  });
  const network = async () => (store.exists ? (await engine.call('status', {})).network : undefined);
  const openSource = (location: string) => open(location, { network });
  const proofPause = new ProofPause();
  const context = { engine, store, openSource, places, proofPause, onRaised: new Set<() => void>() };
  const closing = new AbortController();
  const subscribers = new Subscribers(() => engine.call('status', {}));
  engine.onCommitted = () => subscribers.committed();
  const syncs = lane('A sync is already running.', closing.signal, engine, subscribers);
  const raises = lane('A raise is already running.', closing.signal, engine, subscribers);
  const rescans = lane('A rescan is already running.', closing.signal, engine, subscribers);
  const queries = queriesOf(engine);

  return {
    ...queries,
    history: (id, options) => wholeHistory(engine, id, options?.gap),
    status: async () => (store.exists ? engine.call('status', {}) : null),
    sync(options) {
      const genesisUrls = options.network?.genesisUrls;
      const own = { ...context, openSource: (location: string) => open(location, { network, genesisUrls }) };
      return syncs.run((signal) => sync(own, { ...options, signal }), options.signal);
    },
    pauseProof: async (paused) => proofPause.turn(paused),
    raise: (options = {}) => raises.run((signal) => raise(context, { ...options, signal }), options.signal),
    mend: (options) => syncs.run((signal) => mend(context, { ...options, signal }), options.signal),
    rescan: (options) => rescans.run((signal) => rescan(context, { ...options, signal }), options.signal),
    chainSize: (options) => withChainSources(openSource, options, (sources) => chainSize(sources, closing.signal)),
    canSubmit: (options) => withSources(openSource, options, (sources) => canSubmit(sources, closing.signal)),
    submit: (transaction, options) =>
      withSources(openSource, options, (sources) => submit(sources, transaction, closing.signal)),
    unwatch: async (id) => void (await engine.call('unwatch', { id })),
    watched: async () => (await engine.call('watched', {})).watched,
    async snapshotPiece(cursor, options) {
      const settled = (cursor === undefined && options?.settled) || undefined;
      const { result, bytes } = await engine.exchange('snapshotPiece', { cursor, settled });
      return { ...result, bytes };
    },
    abandonSnapshot: async (cursor) => void (await engine.call('abandonSnapshot', { cursor })),
    // The engine has no clock.
    checkTransaction: (cbor, options) => queries.checkTransaction(cbor, { now: Date.now(), ...options }),
    evaluateTransaction: (cbor, options) => queries.evaluateTransaction(cbor, { now: Date.now(), ...options }),
    subscribe: (listener) => subscribers.add(listener),
    async close() {
      closing.abort(new PerdixError('input', 'The client is closed.'));
      await Promise.all([syncs.idle(), raises.idle(), rescans.idle()]);
      subscribers.close();
      engine.close();
    },
  };
}
