// The sources of one job: which of them are listed when, and how long the job waits for those that are late.
import type { Point } from '../../protocol/types';
import { Unreachable, type NamedSource, type Source } from '../../sources/source';
import { samePoint, type Listing } from './listing';
import type { Requests } from './requests';
import type { SourceRecord } from './source-state';
import { TrackedSource, type TrackingOptions } from './tracked-source';

/** What earlier syncs found, by `recordName`. */
export type SourceRecords = ReadonlyMap<string, SourceRecord>;

export interface PoolOptions extends TrackingOptions {
  records?: SourceRecords;
  /** What the store's other chain state knows of the sources by now. */
  othersRecords?: () => SourceRecords;
}

/** Each member may cost memory and time, and a hostile location can name any number of them. */
const MAX_MEMBERS = 32;

const recordName = ({ name, parent }: Pick<TrackedSource, 'name' | 'parent'>): string =>
  parent ? `${recordName(parent)}\n${name}` : name;

const withMembers = (source: TrackedSource): TrackedSource[] => [
  source,
  ...[...source.members.values()].flatMap(withMembers),
];

const hasAnswered = ({ state, isContinuing }: TrackedSource) =>
  ['onChain', 'outweighed', 'apart'].includes(state.is) && !isContinuing;

/** Those with the lowest penalty, in the order given, except that sources which start last come last. */
export function preferred(sources: TrackedSource[]): TrackedSource[] {
  const lowest = Math.min(...sources.map(({ penalty }) => penalty));
  return sources.filter(({ penalty }) => penalty === lowest).sort((a, b) => +a.startsLast - +b.startsLast);
}

export class SourcePool {
  /** The sources that the user named, in order. */
  readonly locations: TrackedSource[];
  /** The locations and all of their members. */
  all: TrackedSource[];

  readonly #requests: Requests;
  readonly #options: TrackingOptions;
  readonly #records: Map<string, SourceRecord>;
  readonly #othersRecords: PoolOptions['othersRecords'];
  /** The locations that the job has been waiting for since the last advance. */
  #waiting: { since: number; locations: Set<TrackedSource> } | undefined;

  constructor(requests: Requests, sources: NamedSource[], options: PoolOptions) {
    this.#requests = requests;
    this.#options = { follow: options.follow, pollMs: options.pollMs };
    this.#records = new Map(options.records);
    this.#othersRecords = options.othersRecords;
    this.all = this.locations = sources.map(({ name, source }) => this.#track(name, source));
  }

  /** The sources whose listings are ready to be dealt with. */
  get offering(): TrackedSource[] {
    return this.all.filter(({ state, isBusy }) => state.is === 'offering' && !isBusy);
  }

  /** Whether any source's whole chain has been dealt with. */
  get hasAnswer(): boolean {
    return this.all.some(hasAnswered);
  }

  /** Whether no source will ever be asked again. */
  get isExhausted(): boolean {
    return this.all.every((source) => source.state.is === 'setAside' && !source.willBeListed && !source.isBusy);
  }

  /** The sources from which the job still expects something. While following, polls and retries do not count. */
  get awaited(): TrackedSource[] {
    return this.all.filter((source) => {
      if (source.isBusy && !source.isListing) return true;
      return this.#options.follow ? source.state.is === 'asking' || source.isContinuing : source.willBeListed;
    });
  }

  /** What is known of the sources now, with the verdicts on members that have gone. */
  get records(): SourceRecords {
    for (const source of this.all) this.#keepRecord(source);
    return this.#records;
  }

  /** Starts the listings that are due, and gives up on sources that are not worth waiting for. */
  advance(tip: Point | null) {
    const { now } = this.#requests;
    for (const location of this.#waiting?.locations ?? []) location.creditMs -= now - (this.#waiting?.since ?? now);
    this.#waiting = undefined;
    if (!this.#options.follow) this.#giveUp(tip);
    for (const source of this.all) {
      if (source.isBusy || source.listAt === Infinity) continue;
      if (source.listAt > now) this.#requests.wakeAt(source.listAt);
      else if (!this.#mustWait(source)) source.list(tip, (listing) => this.#takeMembers(source, listing, tip));
    }
    if (!this.#options.follow) this.#cutOffStragglers();
  }

  /** Waits a little for these sources, at their locations' expense. False if none of them has any credit left. */
  waitFor(late: TrackedSource[]): boolean {
    const { now } = this.#requests;
    const locations = new Set(late.map(({ location }) => location).filter(({ creditMs }) => creditMs >= 1));
    if (locations.size === 0) return false;
    this.#waiting = { since: now, locations };
    for (const { creditMs } of locations) this.#requests.wakeAt(now + creditMs);
    return true;
  }

  /** Whether a source is still within its allowance. If so, the job is woken when that would run out. */
  keepsUp({ throughput }: TrackedSource): boolean {
    const { now } = this.#requests;
    const left = throughput.allowanceMs(now);
    if (left >= 1 && throughput.requests > 0) this.#requests.wakeAt(now + left);
    return left >= 1;
  }

  /** A source that starts last waits for the others, and a group with more to come waits for its members. */
  #mustWait(source: TrackedSource): boolean {
    const isUnfinished = (other: TrackedSource) =>
      (other.state.is === 'asking' || other.state.is === 'offering' || other.isContinuing) && this.keepsUp(other);
    if (source.startsLast && this.all.some((other) => !other.startsLast && isUnfinished(other))) return true;
    return source.isContinuing && Boolean(source.listing?.more) && [...source.members.values()].some(isUnfinished);
  }

  #giveUp(tip: Point | null) {
    const { hasAnswer } = this;
    for (const source of this.all) {
      if (source.state.is !== 'unreachable' || !source.outage) continue;
      const { chunks, more } = source.lastListing ?? {};
      const last = chunks?.at(-1)?.last;
      const hasNothingNew = hasAnswer && !more && last !== undefined && samePoint(last, tip);
      if (hasNothingNew || !source.outage.isWorthWaiting(hasAnswer)) source.listAt = Infinity;
      // The answer for which it was given up may since have been lost, when that other source failed its test.
      else if (!hasAnswer && !source.willBeListed) source.listAt = source.outage.retryAt;
    }
  }

  /** Keeps a job that has an answer from waiting long for a better one. A job that follows has time. */
  #cutOffStragglers() {
    const answered = this.all.filter(hasAnswered);
    for (const source of this.all) {
      const isAlone = answered.every((other) => other === source);
      if (isAlone || source.throughput.requests === 0 || this.keepsUp(source)) continue;
      source.cutOff(new Unreachable('It is too slow to wait for, now that another source has answered.'));
      source.listAt = Infinity;
      this.#requests.wakeAt(this.#requests.now);
    }
  }

  #takeMembers(group: TrackedSource, listing: Listing, tip: Point | null) {
    const named = new Map([...(listing.members ?? [])].filter(([, { sendsOnly }]) => !sendsOnly).slice(0, MAX_MEMBERS));
    for (const [name, member] of group.members) {
      if (named.get(name) === member.source) continue;
      this.#keepRecord(member);
      member.remove();
      group.members.delete(name);
    }
    for (const [name, source] of named) {
      if (!group.members.has(name)) group.members.set(name, this.#track(name, source, group));
    }
    this.all = this.locations.flatMap(withMembers);
    if (named.size > 0) group.settle({ is: 'group', listing }, tip);
    else group.fail(new Unreachable('It has no chain to offer yet.'));
  }

  #track(name: string, source: Source, parent?: TrackedSource): TrackedSource {
    const key = recordName({ name, parent });
    return new TrackedSource(name, source, parent, {
      ...this.#options,
      requests: this.#requests,
      record: this.#records.get(key),
      othersVerdict: () => this.#othersRecords?.().get(key)?.verdict,
    });
  }

  /** Members come and go, so only their verdicts are worth keeping. */
  #keepRecord(source: TrackedSource) {
    const { verdict, tested } = source.record;
    if (verdict || (tested && !source.parent)) this.#records.set(recordName(source), source.record);
    else this.#records.delete(recordName(source));
  }
}
