#include "plutus/data.hpp"

#include "cbor/writer.hpp"
#include "plutus/integer.hpp"

namespace perdix::plutus {
namespace {

/// The longest byte string, or piece of one, that encoded Data may hold.
constexpr size_t kPieceSize = 64;

constexpr u64 kPositiveBignumTag = 2;
constexpr u64 kNegativeBignumTag = 3;
// Constructors 0 to 6, and 7 to 127, have CBOR tags of their own. Any constructor can use the general tag.
constexpr u64 kGeneralTag = 102;
constexpr u64 kFirstShortTag = 121;
constexpr u64 kShortTags = 7;
constexpr u64 kFirstLongTag = 1280;
constexpr u64 kTaggedConstructors = 128;

class Decoder {
 public:
  Decoder(Arena& arena, ByteView cbor) : arena_(arena), build_(arena), in_(cbor) {}

  Value run() {
    startItem();
    while (!open_.empty()) {
      Container& container = open_.back();
      const bool awaitsMapValue = container.form == DataForm::Map && (done_.size() - container.firstItem) % 2 == 1;
      if (awaitsMapValue || in_.next(container.items)) {
        startItem();
      } else {
        close();
      }
    }
    return done_.back();
  }

 private:
  struct Container {
    DataForm form;
    cbor::Items items;
    size_t firstItem;
    u64 constructor;
    std::optional<cbor::Items> wrapper;  ///< The array of two that follows the general tag.
  };

  void startItem() {
    switch (in_.peek()) {
      case cbor::Type::Unsigned:
      case cbor::Type::Negative: return done_.push_back(build_.integer(in_.integer()));
      case cbor::Type::ByteString: return done_.push_back(Value::ofBytes(readBytes()).asData());
      case cbor::Type::Array: return open_.push_back({DataForm::List, in_.array(), done_.size()});
      case cbor::Type::Map: return open_.push_back({DataForm::Map, in_.map(), done_.size()});
      case cbor::Type::Tag: return startTagged();
      default: throw FormatError("Plutus data that holds text or a simple value");
    }
  }

  void startTagged() {
    const u8* const start = in_.position();
    const u64 tag = in_.tag();
    // The Haskell decoder knows a bignum only by the shortest form of its tag.
    if ((tag == kPositiveBignumTag || tag == kNegativeBignumTag) && in_.since(start).size() == 1) {
      const Value number = integers::fromMagnitude(arena_, readBytes(), integers::ByteOrder::BigEndian);
      done_.push_back((tag == kNegativeBignumTag ? integers::complement(arena_, number) : number).asData());
      return;
    }
    Container constr{DataForm::Constr, {}, done_.size()};
    if (tag == kGeneralTag) {
      constr.wrapper = in_.record(2);
      constr.constructor = in_.uint();
    } else if (tag >= kFirstShortTag && tag < kFirstShortTag + kShortTags) {
      constr.constructor = tag - kFirstShortTag;
    } else if (tag >= kFirstLongTag && tag < kFirstLongTag + kTaggedConstructors - kShortTags) {
      constr.constructor = tag - kFirstLongTag + kShortTags;
    } else {
      throw FormatError(format("Plutus data with the unknown tag {}", tag));
    }
    constr.items = in_.array();
    open_.push_back(constr);
  }

  void close() {
    const Container& container = open_.back();
    if (container.wrapper) in_.endRecord(*container.wrapper);
    const Value data = assemble(container, std::span(done_).subspan(container.firstItem));
    done_.resize(container.firstItem);
    done_.push_back(data);
    open_.pop_back();
  }

  Value assemble(const Container& container, std::span<Value> items) const {
    if (container.form == DataForm::Constr) return build_.constr(container.constructor, items);
    if (container.form == DataForm::List) return build_.list(items);
    const size_t entries = items.size() / 2;
    for (size_t i = 0; i < entries; ++i) items[i] = build_.entry(items[2 * i], items[2 * i + 1]);
    return build_.map(items.first(entries));
  }

  ByteView readPiece() {
    const ByteView piece = in_.bytes();
    if (piece.size() > kPieceSize) throw FormatError("Plutus data with over 64 bytes in one piece");
    return piece;
  }

  ByteView readBytes() {
    if (in_.peek() != cbor::Type::ByteString || !in_.peekIndefinite()) return readPiece();
    Bytes whole;
    for (cbor::Items pieces = in_.pieces(); in_.next(pieces);) append(whole, readPiece());
    return arena_.copy<u8>(whole);
  }

  Arena& arena_;
  DataBuilder build_;
  cbor::Reader in_;
  std::vector<Container> open_;
  std::vector<Value> done_;  ///< The items so far of every open container.
};

class Encoder {
 public:
  Bytes run(Value data) {
    startItem(data);
    while (!open_.empty()) {
      // A constructor's number adds nothing to the price, however long it is.
      Arena::requireWithinLimit(out_.view().size());
      Container& container = open_.back();
      if (!container.next) {
        if (!container.isMap) out_.end();
        open_.pop_back();
        continue;
      }
      Value item = container.next->head;
      if (container.isMap) {
        container.atKey = !container.atKey;
        item = container.atKey ? item.pair().first : item.pair().second;
      }
      if (!container.atKey) container.next = container.next->tail;
      startItem(item);
    }
    return out_.take();
  }

 private:
  struct Container {
    const Cell* next;
    bool isMap;
    bool atKey;
  };

  void startItem(Value data) {
    const Value content = data.content();
    switch (formOf(data)) {
      case DataForm::Constr: writeConstructor(content.pair().first); return startList(content.pair().second);
      case DataForm::Map: out_.map(lengthOf(content)); return open_.push_back({content.cells(), true, false});
      case DataForm::List: return startList(content);
      case DataForm::Integer: return writeInteger(content, kPieceSize);
      case DataForm::ByteString: return writeBytes(content.bytes(), kPieceSize);
    }
  }

  void startList(Value list) {
    if (list.cells()) {
      out_.begin(cbor::Type::Array);
      open_.push_back({list.cells(), false, false});
    } else {
      out_.array(0);
    }
  }

  void writeConstructor(Value number) {
    const u64 index = number.is(Kind::Integer) ? static_cast<u64>(number.integer()) : kTaggedConstructors;
    if (index < kShortTags) {
      out_.tag(kFirstShortTag + index);
    } else if (index < kTaggedConstructors) {
      out_.tag(kFirstLongTag + index - kShortTags);
    } else {
      out_.tag(kGeneralTag).array(2);
      writeInteger(number, SIZE_MAX);
    }
  }

  void writeInteger(Value number, size_t pieceSize) {
    constexpr i128 kBound = i128{1} << 64;
    if (const auto wide = integers::toWide(number); wide && *wide >= -kBound && *wide < kBound) {
      out_.integer(*wide);
      return;
    }
    Arena scratch;
    const bool negative = integers::isNegative(number);
    Bytes magnitude = integers::magnitudeOf(negative ? integers::complement(scratch, number) : number);
    std::reverse(magnitude.begin(), magnitude.end());
    out_.tag(negative ? kNegativeBignumTag : kPositiveBignumTag);
    writeBytes(magnitude, pieceSize);
  }

  void writeBytes(ByteView bytes, size_t pieceSize) {
    if (bytes.size() <= pieceSize) {
      out_.bytes(bytes);
      return;
    }
    out_.begin(cbor::Type::ByteString);
    for (size_t at = 0; at < bytes.size(); at += pieceSize) {
      out_.bytes(bytes.subspan(at, std::min(pieceSize, bytes.size() - at)));
    }
    out_.end();
  }

  cbor::Writer out_;
  std::vector<Container> open_;
};

/// Compares two Data level by level, and leaves their lists of children for later.
class Comparison {
 public:
  bool run(Value a, Value b) {
    if (!sameSurface(a, b)) return false;
    while (!lists_.empty()) {
      const auto [left, right] = lists_.back();
      lists_.pop_back();
      if (!defer(left->tail, right->tail) || !sameItem(left->head, right->head)) return false;
    }
    return true;
  }

 private:
  bool sameItem(Value a, Value b) {
    if (a.is(Kind::Data)) return sameSurface(a, b);
    return sameSurface(a.pair().first, b.pair().first) && sameSurface(a.pair().second, b.pair().second);
  }

  bool sameSurface(Value a, Value b) {
    if (a.identical(b)) return true;
    const DataForm form = formOf(a);
    if (form != formOf(b)) return false;
    const Value x = a.content(), y = b.content();
    switch (form) {
      case DataForm::Integer: return integers::compare(x, y) == 0;
      case DataForm::ByteString: return equal(x.bytes(), y.bytes());
      case DataForm::Constr:
        return integers::compare(x.pair().first, y.pair().first) == 0 &&
               defer(x.pair().second.cells(), y.pair().second.cells());
      default: return defer(x.cells(), y.cells());
    }
  }

  /// False if the lists plainly differ.
  bool defer(const Cell* left, const Cell* right) {
    if (left == right) return true;
    if (!left || !right || left->dataSize != right->dataSize) return false;
    lists_.emplace_back(left, right);
    return true;
  }

  std::vector<std::pair<const Cell*, const Cell*>> lists_;
};

}  // namespace

Value DataBuilder::integer(i128 number) const { return integers::from(arena_, number).asData(); }

Value DataBuilder::constr(u64 tag, Elements fields) const {
  return makePair(arena_, kTagAndFields, integers::from(arena_, tag), list(fields).content()).asData();
}

Value DataBuilder::decode(ByteView cbor) const { return Decoder(arena_, cbor).run(); }

Bytes encodeData(Value data) { return Encoder().run(data); }

bool equalData(Value a, Value b) { return Comparison().run(a, b); }

}  // namespace perdix::plutus
