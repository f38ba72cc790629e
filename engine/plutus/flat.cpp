#include "plutus/flat.hpp"

#include "plutus/assets.hpp"
#include "plutus/data.hpp"
#include "plutus/integer.hpp"

namespace perdix::plutus {
namespace {

[[noreturn]] void malformed(std::string_view what) { throw FormatError(format("a Plutus program with {}", what)); }

class BitReader {
 public:
  explicit BitReader(ByteView bytes) : bytes_(bytes) {}

  u64 position() const { return position_; }
  bool atEnd() const { return position_ == u64{bytes_.size()} * 8; }

  /// Up to eight, most significant first.
  [[gnu::always_inline]] unsigned bits(unsigned count) {
    const auto at = static_cast<size_t>(position_ / 8);
    const bool nearEnd = at + 1 >= bytes_.size();
    if (nearEnd && position_ + count > u64{bytes_.size()} * 8) malformed("its end missing");
    const unsigned window = bytes_[at] << 8 | (nearEnd ? 0 : bytes_[at + 1]);
    const unsigned shift = 16 - position_ % 8 - count;
    position_ += count;
    return window >> shift & ((1U << count) - 1);
  }
  bool bit() { return bits(1) != 0; }

  /// Zeros, and a one that ends a byte.
  void padding() {
    while (!bit()) continue;
    if (position_ % 8 != 0) malformed("padding that stops inside a byte");
  }

  /// Groups of seven bits, least significant first.
  u64 word() {
    u64 number = 0;
    for (unsigned shift = 0;; shift += 7) {
      const u64 group = bits(8);
      if (shift == 63 && group > 1) malformed("an index or tag of over 64 bits");
      number |= (group & 0x7f) << shift;
      if (group < 0x80) return number;
    }
  }

  /// The same, of any length, as a little-endian magnitude.
  void natural(Bytes& magnitude) {
    magnitude.clear();
    unsigned pending = 0, pendingBits = 0;
    for (bool more = true; more;) {
      const unsigned group = bits(8);
      more = group >= 0x80;
      pending |= (group & 0x7f) << pendingBits;
      pendingBits += 7;
      if (pendingBits < 8) continue;
      magnitude.push_back(static_cast<u8>(pending));
      pending >>= 8;
      pendingBits -= 8;
    }
    magnitude.push_back(static_cast<u8>(pending));
  }

  /// Padding, then pieces that each start with their length.
  void byteString(Bytes& whole) {
    whole.clear();
    padding();
    while (const unsigned size = bits(8)) {
      const ByteView rest = bytes_.subspan(static_cast<size_t>(position_ / 8));
      if (size > rest.size()) malformed("its end missing");
      append(whole, rest.first(size));
      position_ += 8 * size;
    }
  }

 private:
  ByteView bytes_;
  u64 position_ = 0;
};

class ConstantReader {
 public:
  ConstantReader(BitReader& in, ProgramBuilder& program) : in_(in), program_(program), arena_(program.arena()) {}

  size_t mostTypeTags() const { return mostTypeTags_; }

  Value read() {
    done_.clear();
    start(readType());
    while (!open_.empty()) advance();
    return done_.back();
  }

 private:
  /// A type that may still lack some of its parameters.
  struct PartialType {
    Type type;
    unsigned missing;
  };

  struct Container {
    TypeId type;
    size_t firstItem;
    u64 itemStart;
  };

  static PartialType typeOfTag(unsigned tag) {
    switch (tag) {
      case 0: return {{Kind::Integer}};
      case 1: return {{Kind::ByteString}};
      case 2: return {{Kind::String}};
      case 3: return {{Kind::Unit}};
      case 4: return {{Kind::Bool}};
      case 5: return {{Kind::List}, 1};
      case 6: return {{Kind::Pair}, 2};
      case 8: return {{Kind::Data}};
      case 9: return {{Kind::G1Element}};
      case 10: return {{Kind::G2Element}};
      case 11: return {{Kind::MillerResult}};
      case 12: return {{Kind::Array}, 1};
      case 13: return {{Kind::Assets}};
      default: malformed("an unknown type");
    }
  }

  /// The tags are in prefix order, so a stack evaluates them from the last to the first.
  TypeId readType() {
    constexpr unsigned kApplication = 7;
    scratch_.clear();
    while (in_.bit()) scratch_.push_back(static_cast<u8>(in_.bits(4)));
    mostTypeTags_ = std::max(mostTypeTags_, scratch_.size());

    types_.clear();
    for (size_t i = scratch_.size(); i-- > 0;) {
      if (scratch_[i] != kApplication) {
        types_.push_back(typeOfTag(scratch_[i]));
        continue;
      }
      if (types_.size() < 2) malformed("an ill-formed type");
      PartialType function = types_.back();
      types_.pop_back();
      if (function.missing == 0 || types_.back().missing != 0) malformed("an ill-formed type");
      const bool isSecond = function.type.kind == Kind::Pair && function.missing == 1;
      (isSecond ? function.type.second : function.type.first) = program_.intern(types_.back().type);
      --function.missing;
      types_.back() = function;
    }
    if (types_.size() != 1 || types_.back().missing != 0) malformed("an ill-formed type");
    return program_.intern(types_.back().type);
  }

  void start(TypeId type) {
    const Kind kind = program_.type(type).kind;
    if (kind >= Kind::List) {
      open_.push_back({type, done_.size(), 0});
    } else {
      done_.push_back(readSimple(kind));
    }
  }

  /// Starts the innermost container's next item, or closes it.
  void advance() {
    Container& container = open_.back();
    const Type type = program_.type(container.type);
    const Elements items = std::span(done_).subspan(container.firstItem);
    if (type.kind == Kind::Pair) {
      if (items.size() < 2) return start(items.empty() ? type.first : type.second);
      return close(makePair(arena_, container.type, items[0], items[1]));
    }

    // An item of no bits, such as a huge tuple of units, is the only value of its type. One copy serves them all.
    const bool itemsAreAlike = !items.empty() && in_.position() == container.itemStart;
    if (!in_.bit()) {
      return close(type.kind == Kind::List ? makeList(arena_, type.first, items)
                                           : makeArray(arena_, type.first, arena_.copy(items)));
    }
    container.itemStart = in_.position();
    if (itemsAreAlike) return done_.push_back(items.back());
    start(type.first);
  }

  void close(Value value) {
    done_.resize(open_.back().firstItem);
    done_.push_back(value);
    open_.pop_back();
  }

  Value readSimple(Kind kind) {
    switch (kind) {
      case Kind::Integer: return readInteger();
      case Kind::ByteString: return Value::ofBytes(readBytes());
      case Kind::String: return readString();
      case Kind::Unit: return Value::unit();
      case Kind::Bool: return Value::ofBool(in_.bit());
      case Kind::Data: return DataBuilder(arena_).decode(readBytes());
      case Kind::Assets: return readAssets();
      default: malformed("a BLS12-381 constant");
    }
  }

  /// The lowest bit is the sign.
  Value readInteger() {
    in_.natural(scratch_);
    const bool negative = (scratch_[0] & 1) != 0;
    scratch_.push_back(0);
    for (size_t i = 0; i + 1 < scratch_.size(); ++i)
      scratch_[i] = static_cast<u8>(scratch_[i] >> 1 | scratch_[i + 1] << 7);
    const Value half = integers::fromMagnitude(arena_, scratch_, integers::ByteOrder::LittleEndian);
    return negative ? integers::complement(arena_, half) : half;
  }

  ByteView readBytes() {
    in_.byteString(scratch_);
    return arena_.copy<u8>(scratch_);
  }

  Value readString() {
    const ByteView utf8 = readBytes();
    if (!cbor::isUtf8(utf8)) malformed("a string that is not UTF-8");
    return makeString(arena_, utf8);
  }

  Value readAssets() {
    AssetsBuilder builder;
    while (in_.bit()) {
      builder.startPolicy(readBytes());
      while (in_.bit()) {
        const ByteView name = readBytes();
        builder.add(name, readInteger());
      }
    }
    const std::optional<Assets> assets = builder.finish(arena_);
    if (!assets) malformed("a value that is not in normal form");
    return assets->asValue();
  }

  BitReader& in_;
  ProgramBuilder& program_;
  Arena& arena_;
  size_t mostTypeTags_ = 0;
  Bytes scratch_;
  std::vector<PartialType> types_;
  std::vector<Container> open_;
  std::vector<Value> done_;  ///< The items so far of every open container.
};

/// A part too large for 64 bits only has to compare as large.
Version readVersion(BitReader& in) {
  Version version;
  Arena arena;
  Bytes magnitude;
  for (u64& part : version) {
    in.natural(magnitude);
    const Value number = integers::fromMagnitude(arena, magnitude, integers::ByteOrder::LittleEndian);
    part = number.is(Kind::Integer) ? static_cast<u64>(number.integer()) : UINT64_MAX;
  }
  return version;
}

Builtin readBuiltin(BitReader& in) {
  const unsigned tag = in.bits(7);
  if (tag >= kBuiltinCount) malformed("an unknown builtin");
  return static_cast<Builtin>(tag);
}

}  // namespace

std::unique_ptr<Program> decodeFlat(ByteView flat) {
  BitReader in(flat);
  ProgramBuilder builder(readVersion(in));
  // Real scripts take five to seven bits for a term.
  builder.expectTerms(flat.size() * 3 / 2);
  ConstantReader constants(in, builder);
  while (!builder.isComplete()) {
    if (builder.inList() && !in.bit()) {
      builder.endList();
      continue;
    }
    switch (in.bits(4)) {
      case 0: builder.variable(in.word()); break;
      case 1: builder.delay(); break;
      case 2: builder.lambda(); break;
      case 3: builder.apply(); break;
      case 4: builder.constant(constants.read()); break;
      case 5: builder.force(); break;
      case 6: builder.error(); break;
      case 7: builder.builtin(readBuiltin(in)); break;
      case 8: builder.constr(in.word()); break;
      case 9: builder.caseOf(); break;
      default: malformed("an unknown term");
    }
  }
  in.padding();
  if (!in.atEnd()) malformed("bytes after its end");

  std::unique_ptr<Program> program = builder.finish();
  program->mostTypeTags = constants.mostTypeTags();
  return program;
}

}  // namespace perdix::plutus
