// The engine as a job sees it that works on one chain state. A provisional store has two, the front and the proof.
import type { Engine } from '../engine/engine';
import type { Methods } from '../protocol/methods';
import type { Start } from '../protocol/types';
import { windowLimit } from './machine/download-window';

/** An `Engine` is one: it addresses the store's only chain state, or the front. */
export type ChainState = Pick<Engine, 'call' | 'exchange' | 'progress' | 'memory'> & { isProof?: true };

/**
 * The most bytes that may be on their way to a chain state. The proof gets a quarter: it shares the memory with a second
 * ledger, and its chunks pile up whenever the front or a query has the cores.
 */
export const downloadLimit = ({ memory, isProof }: ChainState) => windowLimit(isProof ? memory / 4 : memory);

type AddressedMethod = { [Name in keyof Methods]: 'proof' extends keyof Methods[Name]['params'] ? Name : never };

/** The methods whose schema has `proof`. The type keeps this list in step with it. */
const ADDRESSED: Record<AddressedMethod[keyof Methods], true> = {
  status: true,
  points: true,
  hasBlocks: true,
  compareChains: true,
  syncBegin: true,
  syncOffer: true,
  syncEnd: true,
  setRefusals: true,
  setCheckpoints: true,
  syncMend: true,
  syncPatch: true,
  proofEnd: true,
  syncRaise: true,
  interrupt: true,
  watched: true,
  rescan: true,
};

export function proofOf(engine: Engine): ChainState {
  const addressed = <Params>(method: string, params: Params) =>
    method in ADDRESSED ? { ...params, proof: true } : params;
  return {
    call: (method, params, bytes) => engine.call(method, addressed(method, params), bytes),
    exchange: (method, params, bytes) => engine.exchange(method, addressed(method, params), bytes),
    memory: engine.memory,
    isProof: true,
    get progress() {
      return engine.proofProgress;
    },
  };
}

/** The snapshot on which the store's answers rest, or null if they rest on none. */
export const provisionalStart = (status: { start?: Start | null } | null | undefined): Start | null =>
  status?.start?.state === 'provisional' ? status.start : null;
