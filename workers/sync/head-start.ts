// Syncs a provisional store: its front and its proof, each with a source selection of its own, on the same sources.
//
// The front catches up first. The proof then runs beside it, and keeps out of its way. The front judges blocks by a
// snapshot that may be false, so its failure settles nothing: the proof goes on, and decides.
import { PerdixError } from '../base/errors';
import type { Engine } from '../engine/engine';
import type { Refusal, Start } from '../protocol/types';
import { joinRefusals } from './catch-up';
import { provisionalStart } from './chain-state';
import { ended, syncChain, type KeepUpOptions, type Run } from './keep-up';
import { windowLimit } from './machine/download-window';
import { checkToSlot } from './prepare';
import { Progress } from './progress';
import { Proof } from './proof';
import type { ProofPause } from './proof-pause';
import { SeamChunk } from './seam-chunk';
import type { SourceRecordFile } from './source-records';
import type { ProofProgress, SyncOptions, SyncProgress, SyncResult } from './sync-api';
import type { Tally } from './tally';

/**
 * The downloads that the proof may have under way. A browser opens six connections to a server, so two stay free for a
 * new block. While the front has work, the proof only asks for the chunk that it needs next.
 */
const PROOF_DOWNLOADS = { usual: 4, besideFront: 1 };

export interface HeadStartRun extends Run {
  engine: Engine;
  start: Start;
  records: SourceRecordFile;
  pause: ProofPause;
}

/** The proof has ended, and the same sync goes on with the store that is left. */
export interface Handover {
  earlierRefusals: Refusal[];
  /** What the front and the proof have downloaded. */
  tally: Tally;
}

/** Joins the front's and the proof's progress into one report. */
class JointProgress {
  #front: SyncProgress | undefined;
  #proof: ProofProgress | undefined;

  constructor(readonly onProgress: SyncOptions['onProgress']) {}

  readonly ofFront = (progress: SyncProgress) => this.#tell((this.#front = progress), this.#proof);
  readonly ofProof = (progress: ProofProgress) => this.#tell(this.#front, (this.#proof = progress));

  frontRests() {
    this.#front = undefined;
  }

  #tell(front = new Progress(0).read(), proof?: ProofProgress) {
    this.onProgress?.({ ...front, proof });
  }
}

/**
 * A full disk stops both chain states, and sources that are all down have nothing for the proof either. Bad input that
 * shows before the front has begun on its blocks, such as a mistyped ID, is the user's.
 */
function mayBeSnapshotsFault({ kind, failures }: PerdixError, hasBegun: boolean): boolean {
  if (kind === 'storage' || (kind === 'input' && !hasBegun)) return false;
  return failures.length === 0 || failures.some(({ state }) => state !== 'unreachable');
}

export async function syncProvisional(
  run: HeadStartRun,
  options: SyncOptions & Pick<KeepUpOptions, 'signal' | 'clock'>,
): Promise<{ result: SyncResult } | Handover> {
  const { engine, sources, start, records, pause, seconds } = run;
  const { validation, clock, follow, onCaughtUp } = options;
  checkToSlot(start, options.toSlot);
  const { byronEpochSlots } = (await engine.call('status', {})).network;
  const seam = new SeamChunk(start.slot, byronEpochSlots, windowLimit(engine.memory) / 2);
  const progress = new JointProgress(options.onProgress);
  const [stop, frontEnd] = [new AbortController(), new AbortController()];
  const signal = AbortSignal.any([options.signal, stop.signal]);
  let letProofBegin = () => {};
  const caughtUp = new Promise<void>((resolve) => (letProofBegin = resolve));
  let isFrontBusy = true;
  let hasFrontBegun = false;
  const disputers = new Set<string>();

  const proof = new Proof({
    engine,
    sources,
    start,
    pause,
    toSlot: options.toSlot,
    disputers,
    onProgress: progress.ofProof,
    sync: {
      validation,
      clock,
      records: records.keeper('chain'),
      mostDownloads: () => PROOF_DOWNLOADS[isFrontBusy ? 'besideFront' : 'usual'],
      intercept: seam.using,
    },
  });
  await proof.announce();

  function onBusy(isBusy: boolean) {
    isFrontBusy = isBusy;
    hasFrontBegun ||= isBusy;
    if (isBusy) return;
    progress.frontRests();
    if (follow) letProofBegin();
  }
  const front = syncChain(run, {
    ...options,
    signal,
    validation: 'full',
    startsAfter: { slot: start.slot, hash: start.hash },
    records: records.keeper('front'),
    intercept: seam.keeping,
    onProgress: progress.ofFront,
    onBusy,
    onDisputed: (source) => void disputers.add(source),
  })
    .catch((thrown: unknown) => PerdixError.from(thrown))
    .then((end) => {
      onBusy(false);
      if (end instanceof PerdixError && !mayBeSnapshotsFault(end, hasFrontBegun)) stop.abort();
      // Every source is set aside. The user hears of that now, since the proof may take hours.
      if (!(end instanceof PerdixError) && follow && !signal.aborted && provisionalStart(end)) onCaughtUp?.(end);
      frontEnd.abort();
      return end;
    });

  await Promise.race([front, caughtUp]);
  const proofFailure = await proof.run(signal, frontEnd.signal).catch((thrown: unknown) => PerdixError.from(thrown));
  stop.abort();
  const frontResult = await front;
  const hasFrontFailed = frontResult instanceof PerdixError;
  const now = await ended(engine, seconds, options.signal);
  if (!provisionalStart(now)) {
    if (!hasFrontFailed) proof.tally.add(frontResult);
    return { earlierRefusals: proof.refusals, tally: proof.tally };
  }
  if (hasFrontFailed) throw frontResult;
  const isRefused = proofFailure && proof.last?.outcome === 'refused';
  if (proofFailure && !isRefused) throw unproven(proofFailure);

  // The store's status is the front's, and must show what stopped the proof too.
  const refused = joinRefusals(proof.refusals, now.refused);
  if (proof.refusals.length > 0) await engine.call('setRefusals', { refused });
  const result: SyncResult = {
    ...frontResult,
    ...now,
    seconds: proof.last ? now.seconds : frontResult.seconds,
    outcome: options.signal.aborted ? 'stopped' : isRefused ? 'refused' : frontResult.outcome,
    refused,
  };
  return { result: proof.tally.addTo(result) };
}

const unproven = ({ kind, message, trouble, failures }: PerdixError) =>
  new PerdixError(kind, `The proof could not end, so the store is still provisional.\n${message}`, trouble, failures);
