// One source as a job sees it: its requests, its changes of state (source-state.ts), and when it is listed again.
import type { PerdixError } from '../../base/errors';
import type { Point } from '../../protocol/types';
import { Unreachable, type Source, type SourceChunk } from '../../sources/source';
import { Outage, doubled, retryDelay } from './backoff';
import { HeaderCache } from './header-cache';
import { findChunk, keyOf, sameListing, samePoint, startAlike, type Listing } from './listing';
import type { Handlers, Request, Requests, SourceRequests } from './requests';
import type { Proof, RefusedBlock, Settled, SourceRecord, State, Verdict } from './source-state';
import { Throughput } from './throughput';

export interface TrackingOptions {
  follow?: boolean;
  pollMs?: number;
}

interface Setting extends TrackingOptions {
  requests: Requests;
  record?: SourceRecord;
  othersVerdict(): Verdict | undefined;
}

/** A source that is polled less often than this is an archive, whose blocks are not expected to be taken back. */
const ARCHIVE_POLL_MS = 60_000;
/** The least time between listings of a source that announces its changes, and after a setback. */
const ANNOUNCED_GAP_MS = { usual: 20, afterSetback: 250 };
const PENALTY_MS = 10_000;
/** So many listings in a row are asked for at once while the store's tip stays where it is. */
const MAX_FRUITLESS_LISTINGS = 16;

export class TrackedSource {
  state: State = { is: 'asking' };
  record: SourceRecord;
  readonly throughput = new Throughput();
  readonly members = new Map<string, TrackedSource>();
  /** The sources that its listing has been compared with, and its chunks that were checked as a result. */
  readonly crossChecked = new WeakSet<TrackedSource | SourceChunk>();
  /** The keys of the chunks that it has sent for its test, and that passed. */
  readonly soundChunks = new Set<string>();
  /** Whether it has failed to send a chunk for that test. A listing alone does not end such an outage. */
  owesChunk = false;
  /** When that test began. */
  testedSince: number | undefined;
  /** The invalid block that it has served in this sync, unless it has withdrawn it. */
  refused: RefusedBlock | undefined;
  /** `suspect`: it has been dealt with, and none of its blocks was the store's. */
  network: 'unknown' | 'suspect' | 'checked' = 'unknown';
  /** How much longer, in all, other sources wait when this location is late. */
  creditMs = 3000;
  /** When its next listing is due. */
  listAt = 0;
  /** Whether that listing goes on with a chain that is not complete yet, and is not merely a poll. */
  isContinuing = false;
  /** The block from which its next listing has to start, if that is not the store's tip. */
  listAfter: Point | null | undefined;
  /** When a chunk that it sent damaged may next be tested again. */
  retestAt = 0;
  outage: Outage | undefined;
  /** Its newest listing, even if it has failed since. */
  lastListing: Listing | undefined;

  readonly #requests: Requests;
  readonly #options: TrackingOptions;
  readonly #othersVerdict: Setting['othersVerdict'];
  readonly #running = new Set<Request>();
  /** Its listing, or any other request that is not a download. It has one of those at most. */
  #task: Request | undefined;
  #watch: Request | undefined;
  #byHash: Map<string | undefined, SourceChunk> | undefined;
  #listed: { at: number; tip: Point | null } = { at: 0, tip: null };
  /** Whether it has failed since it was last asked for its listing. Of several failures, only the first is counted. */
  #hasFailed = false;
  #fruitlessListings = 0;
  /** Faults and lost forks in a row. Each doubles the wait, which bounds the work that a source can cause. */
  #setbacks = 0;
  #wasOnChain = false;
  #penalty = { times: 0, until: 0 };

  constructor(
    readonly name: string,
    readonly source: Source,
    readonly parent: TrackedSource | undefined,
    { requests, record, othersVerdict, ...options }: Setting,
  ) {
    this.#requests = requests;
    this.#options = options;
    this.#othersVerdict = othersVerdict;
    this.record = record ?? { tested: false };
  }

  /** The source that the user named: this one, or the group that it belongs to. */
  get location(): TrackedSource {
    return this.parent?.location ?? this;
  }

  /** The verdict of this job, or else that of the store's other chain state, which only that one can test or clear. */
  get verdict(): Verdict | undefined {
    return this.record.verdict ?? this.#othersVerdict();
  }

  get startsLast(): boolean {
    return Boolean(this.source.startsLast || this.parent?.startsLast);
  }

  get listing(): Listing | undefined {
    return 'listing' in this.state ? this.state.listing : undefined;
  }

  /** The store's tip when it was last asked for its listing. */
  get listedAt(): Point | null {
    return this.#listed.tip;
  }

  /** Whether the listing on offer has another source's chunks before its own (joining.ts). */
  get isJoined(): boolean {
    return this.state.is === 'offering' && this.state.listing !== this.lastListing;
  }

  get isBusy(): boolean {
    return this.#task !== undefined;
  }

  get isListing(): boolean {
    return this.#task?.kind === 'list';
  }

  get isBeingChecked(): boolean {
    return this.#task?.kind === 'checkChunk';
  }

  get willBeListed(): boolean {
    return this.listAt < Infinity || this.isListing || this.#watch !== undefined;
  }

  /** Counts a verdict, its failures in a row, and recent slowness. The source with the lowest penalty is used first. */
  get penalty(): number {
    const forSlowness = this.#requests.now < this.#penalty.until ? this.#penalty.times : 0;
    return forSlowness + (this.outage?.failures ?? 0) + Number(this.verdict !== undefined);
  }

  penalizeSlowness() {
    this.#penalty.until = this.#requests.now + PENALTY_MS * 2 ** this.#penalty.times++;
  }

  /** Its own entry for another source's chunk, if it lists the same file. */
  copyOf({ hash, size }: SourceChunk): SourceChunk | undefined {
    const { listing } = this;
    if (hash === undefined || !listing) return undefined;
    const copy = (this.#byHash ??= new Map(listing.chunks.map((chunk) => [chunk.hash, chunk]))).get(hash);
    return copy?.size === size ? copy : undefined;
  }

  /** Starts a request, and measures it. */
  request<Kind extends keyof SourceRequests>(
    kind: Kind,
    params: Omit<SourceRequests[Kind]['params'], 'source'>,
    handlers: Handlers<SourceRequests[Kind]['result']>,
  ): Request {
    const requests = this.#requests;
    const request: Request = requests.start(kind, { source: this.source, ...params } as never, {
      answered: (result) => {
        this.#ended(request);
        handlers.answered(result as SourceRequests[Kind]['result']);
      },
      failed: (failure) => {
        this.#ended(request);
        handlers.failed?.(failure);
      },
      received: (count) => {
        this.throughput.received(count, requests.now);
        handlers.received?.(count);
      },
    });
    this.throughput.requestStarted(requests.now);
    this.#running.add(request);
    if (kind !== 'download') this.#task = request;
    return request;
  }

  cancel(request: Request) {
    this.#requests.cancel(request);
    this.#ended(request);
  }

  /** Fails its requests that are under way. */
  cutOff(failure: PerdixError) {
    for (const request of [...this.#running]) this.#requests.cutOff(request, failure);
  }

  /** Asks for its listing. `onGroup` takes over if it turns out to stand for several chains. */
  list(tip: Point | null, onGroup: (listing: Listing) => void) {
    this.#stopWatching();
    if (!samePoint(tip, this.#listed.tip)) this.#fruitlessListings = 0;
    else if (this.isContinuing) this.#fruitlessListings++;
    this.#hasFailed = false;
    this.#listed = { at: this.#requests.now, tip };
    this.listAt = Infinity;
    const handlers: Handlers<Listing> = {
      answered: (listing) => {
        this.isContinuing = false;
        this.listAfter = undefined;
        if (listing.members) onGroup((this.lastListing = listing));
        else this.#takeListing(listing, tip);
      },
      // A source that has listed its chain before is more likely to be restarting than to have turned bad.
      failed: (failure) =>
        this.fail(this.lastListing && isSourcesOwn(failure) ? new Unreachable(failure.message) : failure),
    };
    this.request('list', { after: this.listAfter }, handlers);
  }

  /** Asks for another listing at once, unless it has had too many of those for nothing. */
  continueListing(): boolean {
    if (this.#fruitlessListings >= MAX_FRUITLESS_LISTINGS) return false;
    this.listAt = this.#requests.now;
    return (this.isContinuing = true);
  }

  /** Makes its listing one that has yet to be dealt with. */
  offer(listing: Listing) {
    this.#stopWatching();
    if (this.#task && (this.isListing || this.isJoined)) this.cancel(this.#task);
    this.listAt = Infinity;
    this.isContinuing = false;
    this.#enter({ is: 'offering', listing, headers: new HeaderCache(), needsHeaders: false, ignoresRivals: false });
  }

  /** The store has changed in a way that may give its listing another standing. */
  reconsider() {
    if (this.lastListing) this.offer(this.lastListing);
  }

  /** Its listing has been dealt with, while the store's tip is `tip`. */
  settle(state: Settled, tip: Point | null) {
    this.#enter(state);
    if (!this.owesChunk) this.outage = undefined;
    this.#hasFailed = false;
    if (state.is === 'outweighed' || state.is === 'apart') this.#setbacks++;
    else if (state.is !== 'waiting') this.#setbacks = 0;
    this.#wasOnChain ||= state.is === 'onChain';
    // A source that finds its own intersection may start at a block that the store has, once it knows the new tip.
    const isOutdated = this.listAfter !== undefined || !samePoint(tip, this.#listed.tip);
    const goesOn = state.is === 'waiting' ? isOutdated : state.is !== 'apart' && state.listing.more;
    if (!goesOn || !this.continueListing()) this.#poll(state.listing);
  }

  /** The store has gained blocks from it, so its earlier failures are past. */
  noteProgress() {
    this.owesChunk = false;
    this.outage = undefined;
    this.#fruitlessListings = 0;
    this.network = 'checked';
  }

  /** `proof` says what a failure that is not a passing one has proven. Without it, no verdict is kept. */
  fail(failure: PerdixError, proof?: Proof) {
    const isPassing = failure instanceof Unreachable;
    if (this.state.is === 'gone' || (isPassing && this.#hasFailed)) return;
    if (!isPassing && this.isJoined) return this.reconsider();
    this.#stopWatching();
    if (this.#task) this.cancel(this.#task);
    this.isContinuing = false;
    if (isPassing) {
      this.outage ??= new Outage(this.throughput.activeAt, this.lastListing !== undefined);
      this.outage.add(failure, this.#requests.now);
      this.listAt = this.outage.retryAt;
      this.#enter({ is: 'unreachable', failure });
    } else {
      this.#setAside(failure, proof);
    }
    this.#hasFailed = true;
    // A group may have another member to offer in this one's place.
    if (this.parent?.state.is === 'group' && !this.parent.isBusy) this.parent.continueListing();
  }

  /** Its blocks still count, since no verdict on a block depends on a hint. But from now on other sources come first. */
  noteWrongHint(message: string, chunk: SourceChunk | undefined) {
    if (this.record.verdict) return;
    this.record = { ...this.record, verdict: { fault: 'hint', message, chunk: chunk && keyOf(chunk) } };
  }

  /** Its group no longer has it. */
  remove() {
    this.#stopWatching();
    this.#enter({ is: 'gone' });
    this.cutOff(new Unreachable('It is no longer offered.'));
    for (const member of this.members.values()) member.remove();
  }

  #setAside(failure: PerdixError, proof?: Proof) {
    if (proof && failure.kind === 'source') {
      const verdict = { fault: proof.fault, message: failure.message, chunk: proof.chunk && keyOf(proof.chunk) };
      this.record = { ...this.record, verdict };
      this.retestAt = Infinity;
    }
    if (this.state.is !== 'setAside' || !this.#hasFailed) this.#setbacks++;
    this.#enter({ is: 'setAside', failure });
    this.listAt = Infinity;
    const listing = this.lastListing;
    if (!this.#options.follow || failure.kind !== 'source' || !listing) return;

    // A relay announces a block before it has validated it, and any server may send one bad reply.
    const isLive = listing.announcesChanges || listing.pollMs < ARCHIVE_POLL_MS || this.#wasOnChain;
    if (proof?.fault === 'invalidBlock') {
      const endsThere = listing.chunks.at(-1)?.last?.slot === this.refused?.refusal.slot;
      if (isLive || endsThere) this.#poll(listing);
    } else if (isLive || this.#setbacks === 1) {
      this.listAt = this.retestAt = this.#requests.now + retryDelay(this.#setbacks - 1);
    }
  }

  #takeListing(listing: Listing, tip: Point | null) {
    const { state, lastListing: before } = this;
    const isSame = before !== undefined && sameListing(before, listing);
    if (isSame && state.is === 'waiting') return this.settle(state, tip);
    if (isSame && 'listing' in state && state.is !== 'group') {
      return this.#poll(listing);
    }
    this.lastListing = listing;
    // The chunk that lacked the snapshot's block is the first of a front's listing, and is not downloaded again.
    if (state.is === 'apart' && startAlike(state.listing, listing)) return this.settle({ is: 'apart', listing }, tip);
    const { verdict } = this.record;
    const keepsInvalidBlock =
      this.refused && verdict?.fault === 'invalidBlock' && (isSame || findChunk(listing, verdict.chunk));
    if (keepsInvalidBlock && state.is === 'setAside') return this.#poll(listing);
    for (const member of this.members.values()) member.remove();
    this.members.clear();
    this.offer(listing);
  }

  #poll({ pollMs, announcesChanges }: Listing) {
    const requests = this.#requests;
    this.listAt = Infinity;
    if (!this.#options.follow) return;
    this.throughput.renewAllowance(requests.now);
    if (!announcesChanges) {
      this.listAt = this.#listed.at + doubled(this.#options.pollMs ?? pollMs, this.#setbacks);
      return;
    }
    const gap = this.#setbacks > 0 ? doubled(ANNOUNCED_GAP_MS.afterSetback, this.#setbacks) : ANNOUNCED_GAP_MS.usual;
    const listFrom = (time: number) => {
      this.#watch = undefined;
      this.listAt = Math.min(this.listAt, time);
    };
    const handlers: Handlers<void> = {
      answered: () => listFrom(this.#listed.at + gap),
      // The listing will show what is wrong.
      failed: () => listFrom(requests.now + retryDelay(this.#setbacks)),
    };
    this.#watch ??= requests.start('awaitChange', { source: this.source }, handlers);
  }

  #stopWatching() {
    if (this.#watch) this.#requests.cancel(this.#watch);
    this.#watch = undefined;
  }

  #enter(state: State) {
    const wasOffering = this.state.is === 'offering';
    const isJudged = ['onChain', 'outweighed', 'apart', 'setAside'].includes(state.is);
    if (wasOffering && isJudged && this.network === 'unknown') this.network = 'suspect';
    if (!('listing' in state) || state.listing !== this.listing) this.#byHash = undefined;
    this.state = state;
  }

  #ended(request: Request) {
    if (this.#running.delete(request)) this.throughput.requestEnded(this.#requests.now);
    if (this.#task === request) this.#task = undefined;
  }
}

const isSourcesOwn = (failure: PerdixError) => failure.kind === 'source' && !(failure instanceof Unreachable);
