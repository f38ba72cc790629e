// Random choices that a seed replays.
import { createHash } from 'node:crypto';

export function seeded(seed) {
  let drawn = 0;
  const below = (limit) => createHash('sha256').update(`${seed}/${drawn++}`).digest().readUIntBE(0, 6) % limit;
  return {
    below,
    /** From none to `most` results of `make`. */
    some: (most, make) => Array.from({ length: below(most + 1) }, make),
    oneOf: (...options) => options[below(options.length)],
    bytes: (length) => Buffer.from(Array.from({ length }, () => below(256))),
  };
}
