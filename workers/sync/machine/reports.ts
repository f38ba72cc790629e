// What the user is told about each source. `serving` is claimed only for what has been checked.
import { PerdixError, type SourceFailure } from '../../base/errors';
import type { SourceReport } from '../sync-api';
import type { Point } from '../../protocol/types';
import { failureOf } from '../failures';
import { samePoint } from './listing';
import type { TrackedSource } from './tracked-source';

/** A location has the state of its member that comes first here. */
const BEST_FIRST = ['serving', 'offering', 'behind', 'outweighed', 'asking', 'unreachable', 'setAside'];

const startsLater = (slot = 0) => `It has only the blocks after slot ${slot}, and the store lacks the block there.`;

function stateOf(source: TrackedSource, tip: Point | null): Pick<SourceReport, 'state' | 'reason'> {
  const { state, record, verdict } = source;
  if (state.is === 'setAside') return { state: 'setAside', reason: state.failure.message };
  if (verdict) return { state: 'setAside', reason: verdict.message };
  switch (state.is) {
    case 'unreachable':
      return { state: 'unreachable', reason: state.failure.message };
    case 'outweighed':
      return { state: 'outweighed', reason: "Its chain is a fork that loses to the store's." };
    case 'waiting':
      return { state: 'offering', reason: startsLater(state.listing.from?.slot) };
    case 'apart':
      return { state: 'offering', reason: "Its chain does not have the snapshot's block." };
    case 'offering':
      return { state: 'offering' };
    case 'onChain':
      if (source.isContinuing || source.isBeingChecked) return { state: 'offering' };
      if (!samePoint(state.shares, tip)) return { state: 'behind' };
      return { state: record.tested || !state.lastChunk ? 'serving' : 'offering' };
    default:
      return { state: 'asking' };
  }
}

/** The source itself, or the member that speaks for it. One that is waiting or apart says least about its location. */
function bestOf(source: TrackedSource, tip: Point | null): TrackedSource {
  const members = [...source.members.values()].map((member) => bestOf(member, tip));
  const rank = (member: TrackedSource) =>
    ['waiting', 'apart'].includes(member.state.is) ? BEST_FIRST.length : BEST_FIRST.indexOf(stateOf(member, tip).state);
  return members.sort((a, b) => rank(a) - rank(b))[0] ?? source;
}

export function reportOn(source: TrackedSource, tip: Point | null): SourceReport {
  const members = [...source.members.values()].map((member) => reportOn(member, tip));
  const transferred = members.reduce((sum, member) => sum + member.transferred, source.throughput.bytes);
  const report = { source: source.name, transferred, ...stateOf(bestOf(source, tip), tip) };
  return members.length > 0 ? { ...report, members } : report;
}

/** Why a location was of no use, if it was not. A refused block is reported as a refusal instead. */
export function failureAt(location: TrackedSource, tip: Point | null): SourceFailure | undefined {
  const { state, verdict, refused } = bestOf(location, tip);
  if (refused) return undefined;
  if (state.is === 'setAside') return failureOf(location.name, state.failure);
  if (verdict) return failureOf(location.name, new PerdixError('source', verdict.message));
  if (state.is === 'unreachable') return failureOf(location.name, state.failure);
  return undefined;
}

/** Why each location gave nothing, for a job in which none gave anything. */
export function whyNothingCame(location: TrackedSource, tip: Point | null): SourceFailure {
  const { state } = bestOf(location, tip);
  if ('failure' in state) return failureOf(location.name, state.failure);
  const message = startsLater(state.is === 'waiting' ? state.listing.from?.slot : undefined);
  return { source: location.name, kind: 'source', state: 'unreachable', message };
}

export function sameReports(a: SourceReport[] = [], b: SourceReport[] = []): boolean {
  const same = (one: SourceReport, other?: SourceReport) =>
    one.source === other?.source &&
    one.state === other.state &&
    one.reason === other.reason &&
    sameReports(one.members, other.members);
  return a.length === b.length && a.every((report, index) => same(report, b[index]));
}
