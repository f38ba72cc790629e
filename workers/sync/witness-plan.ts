// Chooses the chunks that a wallet store at `consensus` fetches without their witnesses. The choice depends on the chain
// alone, and never on what the store watches, so the requests tell a mirror nothing about the user.
//
// The engine needs witnesses in the last k blocks of a round, and wherever the core tip does not pass. Only the first is
// known beforehand. In the other case, and when a round ends early, the engine asks for the blocks again.
import type { SourceChunk } from '../sources/source';

export class WitnessPlan {
  readonly #securityParam: number;
  /** The chunks that the engine has asked for again, by their hashes. Slots would be the source's word. */
  readonly #wanted = new Set<string | undefined>();
  /** How many chunks were added to the last that it asked for. */
  #margin = 0;
  #round = { chunks: [] as SourceChunk[], without: new Set<SourceChunk>() };

  constructor(securityParam: number) {
    this.#securityParam = securityParam;
  }

  /** Which of a round's chunks can do without. No block after `toSlot` is applied. */
  beginRound(chunks: SourceChunk[], toSlot = Infinity): Set<SourceChunk> {
    let end = chunks.length;
    for (let following = 0, chunk; following < this.#securityParam && (chunk = chunks[end - 1]); end--) {
      if ((chunk.last?.slot ?? Infinity) <= toSlot) following += chunk.blocks ?? 0;
    }
    const canDoWithout = ({ hash, loadWithoutWitnesses }: SourceChunk) =>
      loadWithoutWitnesses && !this.#wanted.has(hash);
    this.#round = { chunks, without: new Set(chunks.slice(0, end).filter(canDoWithout)) };
    return this.#round.without;
  }

  /**
   * The engine needs witnesses after all. It was offered `offered` of the round's chunks, and the store has reached
   * `tipSlot`. Where the core tip stands still for long, every try to do without them fails, so the tries come ever
   * further apart.
   */
  noteWanted(offered: number, tipSlot: number) {
    const { chunks, without } = this.#round;
    const first = chunks.findIndex((chunk) => without.has(chunk));
    const hasGained = tipSlot > (chunks[first]?.last?.slot ?? Infinity);
    this.#margin = hasGained || this.#wanted.size === 0 ? 0 : 2 * this.#margin + 1;
    for (const { hash } of chunks.slice(0, offered + this.#margin)) this.#wanted.add(hash);
  }
}
