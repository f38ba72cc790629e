// What a sync that follows the tip says as it goes, on standard error: a line for each thing that has changed.
import { same } from '../../workers/base';
import { chainWarnings } from '../../workers/client';
import type { SourceReport, SyncProgress, SyncResult } from '../../workers/sync';
import { warn } from './progress';
import { describeSource } from './status';
import { number } from './text';

export class News {
  #last: SyncResult | undefined;
  #sources: SourceReport[] = [];
  /** Why the proof could not go on, when that was last told. */
  #obstacle: string | undefined;

  /** Undefined until the sync has caught up with some source. */
  get outcome(): SyncResult['outcome'] | undefined {
    const isCaughtUp = this.#last?.sources?.some(({ state }) => state !== 'unreachable' && state !== 'asking');
    return isCaughtUp ? this.#last?.outcome : undefined;
  }

  tell(now: SyncResult) {
    const last = this.#last;
    this.#last = now;
    this.#tellOfSources(now.sources ?? []);
    if (last && now.rollback && !same(now.rollback, last.rollback)) {
      const { blocks, toSlot } = now.rollback;
      const point = toSlot === null ? 'genesis' : `slot ${number(toSlot)}`;
      warn(
        `Switched to a better fork: rolled back ${number(blocks)} ${blocks === 1 ? 'block' : 'blocks'}, to ${point}.`,
      );
    }
    if (now.tip && now.tip.hash !== last?.tip?.hash) {
      warn(`Tip: slot ${number(now.tip.slot)}, height ${number(now.tip.height)}, ${now.tip.hash}`);
    }
    if (last?.start?.state === 'provisional' && now.start && now.start.state !== 'provisional') {
      warn(now.start.report ? `The snapshot is disproven. ${now.start.report.summary}` : 'The snapshot is proven.');
    }
    const known = last ? chainWarnings(last).map(({ kind }) => kind) : [];
    for (const { kind, message } of chainWarnings(now)) if (!known.includes(kind)) warn(message);
    for (const warning of now.warnings ?? []) if (!last?.warnings?.includes(warning)) warn(warning);
  }

  /** Until the sync first catches up, only its progress shows which sources it is waiting for. */
  tellProgress({ sources, proof }: SyncProgress) {
    if (!this.#last && sources) this.#tellOfSources(sources);
    if (!this.#last || !proof?.reason || proof.reason === this.#obstacle) return;
    this.#obstacle = proof.reason;
    warn(
      `${proof.state === 'failed' ? 'The proof has failed, and will try again.' : 'The proof is waiting.'} ${proof.reason}`,
    );
  }

  #tellOfSources(sources: SourceReport[]) {
    const isHealthy = (state = 'serving') => ['serving', 'offering', 'behind', 'asking'].includes(state);
    sources.forEach((report, index) => {
      const before = this.#sources[index]?.state;
      // Honest sources take turns at being a block behind, which is no news.
      if (report.state === before || (isHealthy(report.state) && isHealthy(before))) return;
      warn(`${report.source}: ${describeSource(report)}`);
    });
    this.#sources = sources;
  }
}
