#include "query/unconfirmed.hpp"

namespace perdix::query {
namespace {

/// Far above any chain's limit. It bounds the look-ups that come before the rule on size.
constexpr size_t kLargestCheckedTx = 1 << 20;

}  // namespace

Tx decodeUnconfirmed(ByteView bytes, Era era) {
  if (bytes.size() > kLargestCheckedTx) {
    throw Error(Fault::Input, format("A transaction of {} bytes is too large to check.", bytes.size()));
  }
  if (isByron(era)) throw Error(Fault::Input, "The tip is in Byron, which takes no transactions from outside.");
  const auto explain = [era](const FormatError& error) {
    return format("This is no transaction of {}, the era of the tip: {}.", era, error.what());
  };
  try {
    return decodeTx(bytes, era);
  } catch (const AbolishedCertificate& error) {
    throw AbolishedCertificate(explain(error));
  } catch (const FormatError& error) {
    throw FormatError(explain(error));
  }
}

Slot nextSlot(UnixTime now, const BlockReader& reader) {
  const chainstate::Position& position = reader.summary().position;
  const Slot earliest = slotAfter(position.tip);
  const i128 wait = std::max<i128>(now - position.calendar.timeOf(earliest), 0);
  return earliest + static_cast<u64>(wait / position.calendar.slotMillis);
}

}  // namespace perdix::query
