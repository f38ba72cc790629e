#include "rules/vectors/mempack.hpp"

#include <map>
#include <stdexcept>

#include "cbor/writer.hpp"

namespace perdix::vectors {
namespace {

class PackedReader {
 public:
  explicit PackedReader(ByteView bytes) : rest_(bytes) {}

  bool atEnd() const { return rest_.empty(); }

  ByteView take(u64 size) {
    if (size > rest_.size()) throw std::runtime_error("a packed value is cut short");
    const ByteView taken = rest_.first(static_cast<size_t>(size));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  u8 tag() { return take(1)[0]; }

  /// A little-endian number of `size` bytes.
  u64 word(size_t size) {
    u64 value = 0;
    for (size_t i = 0; i < size; ++i) value |= u64{tag()} << 8 * i;
    return value;
  }

  /// Seven bits in each byte, the most significant first.
  u64 varLen() {
    for (u64 value = 0;;) {
      const u8 byte = tag();
      value = value << 7 | (byte & 0x7f);
      if (byte < 0x80) return value;
    }
  }
  ByteView bytes() { return take(varLen()); }

 private:
  ByteView rest_;
};

/// A base address is its stake credential, and then four words that hold the payment hash and two flags.
Bytes unpackBaseAddress(PackedReader& in) {
  const bool stakeIsScript = in.tag() == 0;
  const ByteView stake = in.take(28);
  Bytes address(1);
  const auto appendReversed = [&address](ByteView word) { address.insert(address.end(), word.rbegin(), word.rend()); };
  for (int i = 0; i < 3; ++i) appendReversed(in.take(8));
  const u64 flags = in.word(4);
  appendReversed(in.take(4));
  address.insert(address.end(), stake.begin(), stake.end());
  address[0] = static_cast<u8>((stakeIsScript ? 0x20 : 0) | (flags & 1 ? 0 : 0x10) | (flags >> 1 & 1));
  return address;
}

/// Tokens are a table of quantities, one of policies' offsets and one of names' offsets, and then those bytes.
void unpackValue(PackedReader& in, cbor::Writer& out) {
  if (in.tag() == 0) {
    out.uint(in.varLen());
    return;
  }
  out.array(2).uint(in.varLen());
  const auto count = static_cast<size_t>(in.varLen());
  const ByteView table = in.bytes();
  PackedReader quantities(table), policies(table.subspan(8 * count)), names(table.subspan(10 * count));
  std::vector<size_t> starts(count);
  for (size_t& start : starts) start = static_cast<size_t>(names.word(2));

  std::map<size_t, std::map<Bytes, u64>> assets;
  for (const size_t start : starts) {
    // A name ends where the next one starts. Equal names share their bytes.
    const auto next = std::ranges::upper_bound(starts, start);
    const ByteView name = table.first(next == starts.end() ? table.size() : *next).subspan(start);
    assets[static_cast<size_t>(policies.word(2))][copyOf(name)] = quantities.word(8);
  }
  out.map(assets.size());
  for (const auto& [policy, held] : assets) {
    out.bytes(table.subspan(policy, 28)).map(held.size());
    for (const auto& [name, quantity] : held) out.bytes(name).uint(quantity);
  }
}

/// Numbered as Haskell's `Datum` is.
enum class PackedDatum : u8 { None, Hash, Inline };

void unpackDatum(PackedDatum kind, PackedReader& in, cbor::Writer& out) {
  if (kind == PackedDatum::Hash) out.uint(2).array(2).uint(0).bytes(in.take(32));
  if (kind == PackedDatum::Inline) out.uint(2).array(2).uint(1).tag(24).bytes(in.bytes());
}

Bytes unpackScript(PackedReader& in) {
  cbor::Writer script;
  if (in.tag() == 0) {
    script.array(2).uint(0).raw(in.bytes());
  } else {
    script.array(2).uint(in.tag() + 1);
    script.bytes(in.bytes());
  }
  return script.take();
}

}  // namespace

chain::OutRef unpackOutRef(ByteView packed) {
  PackedReader in(packed);
  return {chain::TxId::from(in.take(32)), static_cast<u16>(in.word(2))};
}

Bytes unpackOutput(ByteView packed) {
  // The constructors of Haskell's `BabbageTxOut`.
  enum Form : u8 { Plain = 0, WithDatumHash = 1, AdaAtBaseAddress = 2, WithInlineDatum = 4, WithScript = 5 };
  PackedReader in(packed);
  const u8 form = in.tag();

  cbor::Writer fields;
  fields.uint(0).bytes(form == AdaAtBaseAddress ? unpackBaseAddress(in) : copyOf(in.bytes())).uint(1);
  unpackValue(in, fields);

  PackedDatum datum = PackedDatum::None;
  switch (form) {
    case Plain:
    case AdaAtBaseAddress: break;
    case WithDatumHash: datum = PackedDatum::Hash; break;
    case WithInlineDatum: datum = PackedDatum::Inline; break;
    case WithScript: datum = static_cast<PackedDatum>(in.tag()); break;
    default: throw std::runtime_error("a packed output has an unknown form");
  }
  unpackDatum(datum, in, fields);
  if (form == WithScript) fields.uint(3).tag(24).bytes(unpackScript(in));
  if (!in.atEnd()) throw std::runtime_error("a packed output has bytes left over");

  cbor::Writer output;
  output.map(2 + (datum != PackedDatum::None) + (form == WithScript)).raw(fields.view());
  return output.take();
}

}  // namespace perdix::vectors
