// A reply that is a list of any length. It is written as it is made, and as fast as the client reads it.
import { writeJson } from './json';

export class LongList {
  readonly #batches: AsyncIterable<unknown[]>;

  constructor(batches: AsyncIterable<unknown[]>) {
    this.#batches = batches;
  }

  /** Its JSON. Nothing comes before the first item is known, so that most failures can still have their own status. */
  async *pieces(): AsyncGenerator<string> {
    let before = '[';
    for await (const batch of this.#batches) {
      if (batch.length === 0) continue;
      yield before + writeJson(batch).slice(1, -1);
      before = ',';
    }
    yield before === '[' ? '[]' : ']';
  }
}
