#include "index/spent_keys.hpp"

namespace perdix::index {
namespace {

using SpentKey = FixedBytes<kSpentKeys.keySize>;

/// This entry is not a key's. Its value is the offset up to which the table is complete.
constexpr SpentKey kCompleteUpTo{};

SpentKey spentKeyOf(const Hash28& hash) { return SpentKey::from(ByteView(hash).first(kSpentKeys.keySize)); }

}  // namespace

void indexSpentKeys(store::Batch& batch, std::span<const Output> spent) {
  for (const Output& output : spent) {
    const Credential payment = Address::parse(output.address).payment;
    const SpentKey key = spentKeyOf(payment.hash);
    if (!payment.isScript() && key != kCompleteUpTo) batch.replace(kSpentKeys, key, {});
  }
}

void extendSpentKeys(store::Batch& batch, const store::Tables& tables, Ref from, Ref to) {
  if (hasAllSpentKeys(tables, from)) batch.replace(kSpentKeys, kCompleteUpTo, keyOf(to));
}

bool hasAllSpentKeys(const store::Tables& tables, Ref end) {
  const std::optional<Bytes> complete = tables.find(kSpentKeys, kCompleteUpTo);
  return (complete ? readBigEndian(*complete) : 0) == end.offset;
}

std::vector<bool> haveSpent(const store::Tables& tables, std::span<const Hash28> hashes) {
  std::vector<SpentKey> keys(hashes.size());
  std::ranges::transform(hashes, keys.begin(), spentKeyOf);
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  const auto found = tables.findAll(kSpentKeys, std::vector<ByteView>(keys.begin(), keys.end()));

  std::vector<bool> spent;
  spent.reserve(hashes.size());
  for (const Hash28& hash : hashes)
    spent.push_back(found[std::ranges::lower_bound(keys, spentKeyOf(hash)) - keys.begin()].has_value());
  return spent;
}

}  // namespace perdix::index
