#include "query/changes_cursor.hpp"

#include "crypto/hash.hpp"
#include "query/history.hpp"

namespace perdix::query {
namespace {

/// Wallets store cursors. Raise this when a cursor's fields change, or when a transaction is described differently.
constexpr unsigned kCursorFormat = 1;
constexpr size_t kChecksumSize = 8;

Bytes checksumOf(ByteView fields) { return copyOf(ByteView(crypto::blake2b256(fields)).first(kChecksumSize)); }

}  // namespace

ChangesCursor ChangesCursor::read(std::string_view text) {
  try {
    const Bytes bytes = fromHex(text);
    ByteView fields = bytes;
    const ByteView checksum = codec::take(fields, kChecksumSize);
    return equal(checksum, checksumOf(fields)) ? codec::decode<ChangesCursor>(fields) : ChangesCursor();
  } catch (const std::runtime_error&) {
    return {};
  }
}

std::string ChangesCursor::text() const {
  const Bytes fields = codec::encode(*this);
  return toHex(checksumOf(fields)) + toHex(fields);
}

Hash32 scopeOf(const Owner& owner, const ChainReader& reader, const Hash32& snapshot, std::string_view doubt) {
  const Reach reach = reachOf(owner, reader);
  const auto lastMissing = index::recordBefore(reader.tables(), reach.from.offset);
  const std::string store = format("{} {} {}", toHex(reader.genesis().identity), toHex(snapshot),
                                   reader.transactions().all() ? "archive" : "wallet");
  const std::string known = format("{} {} {} {}", reach.missingBefore.value_or(Slot()),
                                   lastMissing ? toHex(lastMissing->hash) : "", owner.mayLackKeys ? 1 : 0, doubt);
  // The era counts because its first block can add genesis funds or take back unredeemed ones, with no transaction.
  const auto era = static_cast<unsigned>(reader.summary().position.era);
  return crypto::blake2b256(
      asBytes(format("{} {} {} {} {} {}", kCursorFormat, store, known, era, owner.gap, owner.id)));
}

}  // namespace perdix::query
