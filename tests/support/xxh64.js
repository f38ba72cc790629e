// XXH64 with the seed 0, which is the checksum of a snapshot file's blocks.
const [P1, P2, P3] = [0x9e3779b185ebca87n, 0xc2b2ae3d27d4eb4fn, 0x165667b19e3779f9n];
const [P4, P5] = [0x85ebca77c2b2ae63n, 0x27d4eb2f165667c5n];

const wrap = (number) => BigInt.asUintN(64, number);
const rotate = (number, bits) => wrap(number << bits) | (wrap(number) >> (64n - bits));
const round = (state, word) => wrap(rotate(state + word * P2, 31n) * P1);

export function xxh64(bytes) {
  let [state, at] = [P5, 0];
  if (bytes.length >= 32) {
    let lanes = [P1 + P2, P2, 0n, -P1];
    for (; at + 32 <= bytes.length; at += 32) {
      lanes = lanes.map((lane, index) => round(lane, bytes.readBigUInt64LE(at + 8 * index)));
    }
    state = [1n, 7n, 12n, 18n].reduce((sum, bits, index) => sum + rotate(lanes[index], bits), 0n);
    for (const lane of lanes) state = (state ^ round(0n, lane)) * P1 + P4;
  }
  state += BigInt(bytes.length);
  for (; at + 8 <= bytes.length; at += 8) state = rotate(state ^ round(0n, bytes.readBigUInt64LE(at)), 27n) * P1 + P4;
  for (; at + 4 <= bytes.length; at += 4) state = rotate(state ^ (BigInt(bytes.readUInt32LE(at)) * P1), 23n) * P2 + P3;
  for (; at < bytes.length; at++) state = rotate(state ^ (BigInt(bytes[at]) * P5), 11n) * P1;
  state = wrap(state);
  state = wrap((state ^ (state >> 33n)) * P2);
  state = wrap((state ^ (state >> 29n)) * P3);
  return state ^ (state >> 32n);
}
