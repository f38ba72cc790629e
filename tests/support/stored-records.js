// The encoding that engine/base/codec.hpp describes, with none of the product's code. A type has `read`, which takes a
// value from `{ bytes, at }`, `write`, which gives a value's bytes, and `blank`, which is its default value.

const take = (input, size) => input.bytes.subarray(input.at, (input.at += size));
const entriesOf = (fields, valueOf) =>
  Object.fromEntries(Object.entries(fields).map(([name, type], index) => [name, valueOf(type, index)]));

export function decode(type, bytes) {
  const input = { bytes, at: 0 };
  const value = type.read(input);
  if (input.at !== bytes.length) throw new Error(`A record of ${bytes.length} bytes was read up to ${input.at}.`);
  return value;
}

export const uint = {
  blank: 0n,
  read(input) {
    let value = 0n;
    for (let shift = 0n, byte = 128; byte >= 128; shift += 7n)
      value |= BigInt((byte = take(input, 1)[0]) & 127) << shift;
    return value;
  },
  write(value) {
    const digits = [];
    for (value = BigInt(value); value >= 128n; value >>= 7n) digits.push(Number(value & 127n) | 128);
    return Buffer.of(...digits, Number(value));
  },
};

/** So many bytes, in hex. */
export const hash = (size) => ({
  blank: '00'.repeat(size),
  read: (input) => take(input, size).toString('hex'),
  write: (text) => Buffer.from(text, 'hex'),
});

/** Any number of bytes, in hex. */
export const bytes = {
  blank: '',
  read: (input) => take(input, Number(uint.read(input))).toString('hex'),
  write: (text) => Buffer.concat([uint.write(text.length / 2), Buffer.from(text, 'hex')]),
};

/** All the bytes that are left, for fields that no test looks into. */
export const remainder = { read: (input) => take(input, input.bytes.length - input.at), write: (kept) => kept };

export const optional = (type) => ({
  blank: null,
  read: (input) => (uint.read(input) ? type.read(input) : null),
  write: (value) => (value === null ? Buffer.of(0) : Buffer.concat([Buffer.of(1), type.write(value)])),
});

/** Also a set, or a map as a list of its entries. */
export const list = (type) => ({
  blank: [],
  read: (input) => Array.from({ length: Number(uint.read(input)) }, () => type.read(input)),
  write: (items) => Buffer.concat([uint.write(items.length), ...items.map(type.write)]),
});

export const record = (fields) => ({
  blank: entriesOf(fields, (type) => type.blank),
  read: (input) => entriesOf(fields, (type) => type.read(input)),
  write: (value) => Buffer.concat(Object.entries(fields).map(([name, type]) => type.write(value[name]))),
});

/** A variant, whose value is an object with one of the names. */
export function choice(kinds) {
  const names = Object.keys(kinds);
  return {
    blank: { [names[0]]: kinds[names[0]].blank },
    read(input) {
      const name = names[Number(uint.read(input))];
      return { [name]: kinds[name].read(input) };
    },
    write(value) {
      const [name] = Object.keys(value);
      return Buffer.concat([uint.write(names.indexOf(name)), kinds[name].write(value[name])]);
    },
  };
}

const TAGGED_MARK = Buffer.of(0x80, 0);

/** A record that numbers its fields, and leaves out those that are blank. */
export const tagged = (fields) => ({
  blank: record(fields).blank,
  read(input) {
    take(input, TAGGED_MARK.length);
    let next = Number(uint.read(input));
    return entriesOf(fields, (type, index) => {
      if (next !== index + 1) return structuredClone(type.blank);
      const value = type.read(input);
      next = Number(uint.read(input));
      return value;
    });
  },
  write(value) {
    const written = Object.entries(fields).flatMap(([name, type], index) => {
      const field = type.write(value[name]);
      return field.equals(type.write(type.blank)) ? [] : [uint.write(index + 1), field];
    });
    return Buffer.concat([TAGGED_MARK, ...written, uint.write(0)]);
  },
});
