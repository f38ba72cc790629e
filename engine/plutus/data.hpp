// Data, the type of datums, redeemers and script contexts, and its CBOR. Nothing here recurses.
#pragma once

#include <initializer_list>

#include "cbor/reader.hpp"
#include "plutus/value.hpp"

namespace perdix::plutus {

/// In the order of `chooseData`'s branches.
enum class DataForm : u8 { Constr, Map, List, Integer, ByteString };

inline DataForm formOf(Value data) {
  const Value content = data.content();
  switch (content.kind()) {
    case Kind::Pair: return DataForm::Constr;
    case Kind::List: return content.extra() == kPairOfData ? DataForm::Map : DataForm::List;
    case Kind::ByteString: return DataForm::ByteString;
    default: return DataForm::Integer;
  }
}

/// Makes Data in an arena. Every `Value` passed in is Data, but for a map's entries.
class DataBuilder {
 public:
  explicit DataBuilder(Arena& arena) : arena_(arena) {}

  Value integer(i128 number) const;
  Value bytes(ByteView bytes) const { return Value::ofBytes(arena_.copy(bytes)).asData(); }
  Value list(Elements items) const { return makeList(arena_, typeId(Kind::Data), items).asData(); }
  Value entry(Value key, Value value) const { return makePair(arena_, kPairOfData, key, value); }
  Value map(Elements entries) const { return makeList(arena_, kPairOfData, entries).asData(); }
  Value constr(u64 tag, Elements fields) const;
  Value constr(u64 tag, std::initializer_list<Value> fields = {}) const {
    return constr(tag, Elements(fields.begin(), fields.size()));
  }

  /// Reads the first item of `cbor`, and borrows from it. Throws `FormatError`.
  Value decode(ByteView cbor) const;

 private:
  Arena& arena_;
};

/// The one encoding that `serialiseData` gives.
Bytes encodeData(Value data);

/// Takes time in proportion to the smaller one's size, at most.
bool equalData(Value a, Value b);

}  // namespace perdix::plutus
