// The sections of the node's state file, as snapshot/node/sections.hpp reads them. Each function writes one from a
// ledger's rows.
#pragma once

#include "devtools/node_snapshot/encode.hpp"
#include "snapshot/decode_row.hpp"
#include "snapshot/ledger_source.hpp"

namespace perdix::snapshot::node {

struct Writing {
  const Genesis& genesis;
  const RowsInMemory& rows;
  /// Hands on what `out` holds, if that is much.
  std::function<void()> drain;
  cbor::Writer& out;

  size_t count(Part part) const {
    size_t total = 0;
    for (ByteView rest = rows.rowsOf(part); !rest.empty(); takeRow(rest)) ++total;
    return total;
  }

  /// `part` may be any that has the types of `P`.
  template <Part P>
  void forEach(const auto& visit, Part part = P) const {
    for (ByteView rest = rows.rowsOf(part); !rest.empty();) {
      const RowView row = takeRow(rest);
      const auto decoded = decodeRow<P>(row.key, row.value, part);
      visit(decoded.first, decoded.second);
    }
  }

  template <Part P>
  std::map<KeyOf<P>, ValueOf<P>> all(Part part = P) const {
    std::map<KeyOf<P>, ValueOf<P>> decoded;
    forEach<P>([&decoded](const auto& key, const auto& value) { decoded.emplace(key, value); }, part);
    return decoded;
  }

  template <Part P>
  ValueOf<P> only() const {
    return all<P>().at({});
  }

  /// A map with an entry for each row. `writeValue` is given the row's key and value, once the key is written.
  template <Part P>
  void writeRows(const auto& writeValue, Part part = P) {
    const auto writeEntry = [&](const auto& key, const auto& value) {
      encode(out, key);
      writeValue(key, value);
      drain();
    };
    writeCounted(out, cbor::Type::Map, count(part), [&] { forEach<P>(writeEntry, part); });
  }

  /// For a part whose values are numbers.
  template <Part P>
  void writeNumbers(Part part = P) {
    writeRows<P>([this](const auto&, auto number) { encode(out, number); }, part);
  }
};

void writeStateFile(Writing& writing);
/// Each DRep with its list of delegators.
void writeDReps(Writing& writing);
void writeCertificateState(Writing& writing);
void writeGovernanceState(Writing& writing);
void writeStakeSnapshots(Writing& writing);
void writeRewardUpdate(Writing& writing);
void writeLeaders(Writing& writing);

}  // namespace perdix::snapshot::node
