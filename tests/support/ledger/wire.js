// Reads the data of an APDU, and names the statuses with which the Cardano app refuses one.

export const STATUS = {
  ok: 0x9000,
  unknownInstruction: 0x6e03,
  stillInCall: 0x6e04,
  invalidState: 0x6e06,
  invalidData: 0x6e07,
  rejectedByUser: 0x6e09,
  rejectedByPolicy: 0x6e10,
  locked: 0x6e11,
};

/** Version 8 has its own statuses for these. */
export const STATUS_IN_8 = {
  [STATUS.unknownInstruction]: 0x6d00,
  [STATUS.invalidState]: 0x6980,
  [STATUS.invalidData]: 0x6b01,
  [STATUS.rejectedByUser]: 0x6985,
  [STATUS.rejectedByPolicy]: 0x6982,
};

export class Refusal extends Error {
  constructor(status) {
    super(`Status ${status.toString(16)}`);
    this.status = status;
  }
}

export function demand(condition, status = STATUS.invalidData) {
  if (!condition) throw new Refusal(status);
}

export const allow = (condition) => demand(condition, STATUS.rejectedByPolicy);

export class Wire {
  #rest;

  constructor(data) {
    this.#rest = Buffer.from(data);
  }

  get left() {
    return this.#rest.length;
  }

  bytes(count = this.left) {
    demand(count <= this.left);
    const taken = Uint8Array.from(this.#rest.subarray(0, count));
    this.#rest = this.#rest.subarray(count);
    return taken;
  }

  #buffer = (count) => Buffer.from(this.bytes(count));
  u8 = () => this.bytes(1)[0];
  u16 = () => this.#buffer(2).readUInt16BE();
  u32 = () => this.#buffer(4).readUInt32BE();
  u64 = () => this.#buffer(8).readBigUInt64BE();
  i64 = () => this.#buffer(8).readBigInt64BE();
  sized = () => this.bytes(this.u32());
  path = () => Array.from({ length: this.u8() }, this.u32);

  /** The bytes that `read` takes. */
  span(read) {
    const before = this.#rest;
    read();
    return before.subarray(0, before.length - this.left);
  }

  /** Whether an optional part is there. */
  flag() {
    const flag = this.u8();
    demand(flag === 1 || flag === 2);
    return flag === 2;
  }

  /** All that is left, which must be printable and have no spaces. */
  link() {
    const text = this.#buffer(this.left).toString('latin1');
    demand(/^[!-~]{0,128}$/.test(text));
    return text;
  }
}
