// Version 8 of the Cardano app takes a transaction as a header and one run of bytes. This reads those, and restates each
// part as the APDU that version 7 takes for it, so that transaction.js writes the body and applies the rules for both.
import { demand, Wire } from './wire.js';

const [CHUNK_SIZE, MOST_BYTES] = [250, 21 * 1024];

const u32 = (number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 0xff);
const flag = (isSet) => (isSet ? 2 : 1);
const sized = (bytes) => [u32(bytes.length), bytes];
const flat = (parts) => parts.flatMap((part) => (typeof part === 'number' ? part : flat([...part])));
const times = (count, read) => Array.from({ length: count }, read);

function readHeader(wire) {
  const header = { start: wire.bytes(13), mode: wire.u8() };
  const read = (names) => {
    for (const name of names.split(' ')) header[name] = name.startsWith('has') ? wire.flag() : wire.u16();
  };
  read('inputs outputs hasExpiry certificates withdrawals hasMetadata');
  if (header.hasMetadata) header.metadata = wire.bytes(33);
  read('hasValidFrom policies hasScriptData collateral signers hasNetworkId hasReturn hasTotal references voters');
  read('hasTreasury hasDonation witnesses size');
  demand(header.size > 0 && header.size <= MOST_BYTES);
  return header;
}

const path = (wire) => wire.span(wire.path);

/** A part with its length in front, all of which `read` must take. */
function within(wire, read) {
  const inner = new Wire(wire.bytes(wire.u16()));
  const apdus = read(inner);
  demand(inner.left === 0);
  return apdus;
}

/** Version 7 numbers a path 0 and a key's hash 2, and version 8 the other way round. */
function credential(wire) {
  const form = wire.u8();
  demand(form <= 2);
  return [2 - form, form === 2 ? path(wire) : wire.bytes(28)];
}

function poolKey(wire) {
  const [form, key] = credential(wire);
  demand(form !== 1);
  return [form === 0 ? 1 : 2, key];
}

function link(wire, isThere = wire.flag()) {
  const url = isThere && wire.bytes(wire.u16());
  return url ? [flag(true), wire.bytes(32), url] : [flag(false)];
}

const ownAddress = (wire) =>
  wire.span(() => {
    wire.bytes(2);
    wire.path();
    const source = wire.u8();
    if (source === 0x22) wire.path();
    else if (source !== 0x11) wire.bytes(28);
  });

const tokens = (wire, policies) =>
  times(policies, () => {
    const [policy, count] = [wire.bytes(28), wire.u16()];
    return [[policy, u32(count)], ...times(count, () => [sized(wire.bytes(wire.u8())), wire.bytes(8)])];
  }).flat();

function output(wire) {
  const kind = wire.u8();
  const destination = [kind, kind === 1 ? sized(wire.bytes(wire.u16())) : ownAddress(wire)];
  const [coin, format, hasDatum, hasScript, policies] = [
    wire.bytes(8),
    wire.u8(),
    wire.flag(),
    wire.flag(),
    wire.u16(),
  ];
  const embedded = (bytes = wire.bytes(wire.u16())) => [u32(bytes.length), sized(bytes)];
  return [
    [format, destination, coin, u32(policies), flag(hasDatum), flag(hasScript)],
    ...tokens(wire, policies),
    ...times(+hasDatum, () => (wire.u8() === 0 ? [0, wire.bytes(32)] : [1, embedded()])),
    ...times(+hasScript, () => embedded()),
    [],
  ];
}

function relay(wire) {
  const optional = (size) => (wire.flag() ? [flag(true), wire.bytes(size)] : [flag(false)]);
  const kind = wire.u8();
  const port = kind === 2 ? [] : optional(2);
  if (kind === 0) return [kind, port, optional(4), optional(16)];
  demand(wire.flag());
  return [kind, port, wire.bytes(wire.u8())];
}

function pool(wire) {
  const terms = [poolKey(wire), wire.bytes(32), wire.bytes(32)];
  demand(wire.u8() === 0);
  const [rewardAccount, owners, relays, hasMetadata] = [wire.bytes(29), wire.u16(), wire.u16(), wire.flag()];
  return [
    [u32(owners), u32(relays)],
    ...terms,
    [2, rewardAccount],
    ...times(owners, () => poolKey(wire)),
    ...times(relays, () => relay(wire)),
    link(wire, hasMetadata),
    [],
  ];
}

function certificate(wire) {
  const type = wire.u8();
  if (type === 3) return [[type], ...within(wire, pool)];
  const [coin, anchor, hash, key] = [
    () => wire.bytes(8),
    () => link(wire),
    () => wire.bytes(28),
    () => credential(wire),
  ];
  const drep = (kind = wire.u8()) => [kind, kind < 2 ? hash() : []];
  // prettier-ignore
  const parts = {
    0: [], 1: [], 2: [hash], 7: [coin], 8: [coin], 9: [drep],
    14: [key], 15: [anchor], 16: [coin, anchor], 17: [coin], 18: [anchor],
  }[type];
  demand(parts);
  return [[type, key(), parts.map((read) => read())]];
}

function signer(wire) {
  const kind = wire.u8();
  return [kind, kind === 0 ? path(wire) : wire.bytes(28)];
}

function vote(wire) {
  const kind = wire.u8();
  const voter = kind >= 100 ? path(wire) : wire.bytes(28);
  demand(wire.u16() === 1);
  return [kind, voter, wire.bytes(37), link(wire)];
}

/** The data of version 7's APDUs, up to the one that has the user confirm. */
function restated(header, wire) {
  const named = (names) => names.split(' ').map((name) => header[name]);
  const flags =
    'hasExpiry hasMetadata hasValidFrom policies hasScriptData hasNetworkId hasReturn hasTotal hasTreasury hasDonation';
  const counts = 'inputs outputs certificates withdrawals collateral signers references voters witnesses';
  const fixed = (name, size) => times(+header[name], () => wire.bytes(size));
  const apdus = [
    [header.start, named(flags).map(flag), header.mode, named(counts).map(u32)],
    ...times(+header.hasMetadata, () => header.metadata),
    ...fixed('inputs', 36),
    ...times(header.outputs, () => within(wire, output)).flat(),
    wire.bytes(8),
    ...fixed('hasExpiry', 8),
    ...times(header.certificates, () => certificate(wire)).flat(),
    ...times(header.withdrawals, () => [wire.bytes(8), credential(wire)]),
    ...fixed('hasValidFrom', 8),
    ...(header.policies ? [u32(header.policies), ...tokens(wire, header.policies), []] : []),
    ...fixed('hasScriptData', 32),
    ...fixed('collateral', 36),
    ...times(header.signers, () => signer(wire)),
    ...times(+header.hasReturn, () => within(wire, output)).flat(),
    ...fixed('hasTotal', 8),
    ...fixed('references', 36),
    ...times(header.voters, () => vote(wire)),
    ...fixed('hasTreasury', 8),
    ...fixed('hasDonation', 8),
  ];
  demand(wire.left === 0);
  return apdus.map((parts) => new Wire(flat([parts])));
}

/** `start` begins version 7's steps with their first APDU. The witnesses are asked for alike in both. */
export function* signInVersion8(first, start) {
  const header = readHeader(first);
  const bytes = [];
  while (bytes.length < header.size) {
    const size = Math.min(header.size - bytes.length, CHUNK_SIZE);
    bytes.push(...(yield [bytes.length + size < header.size ? 0x11 : 0x12]).bytes(size));
  }
  const apdus = restated(header, new Wire(bytes));
  const steps = start(apdus[0]);
  for (const apdu of apdus) {
    steps.next(apdu);
    demand(apdu.left === 0);
  }
  let step = steps.next(new Wire([]));
  while (!step.done) step = steps.next(yield step.value);
  return step.value;
}
