#include "wallet/holdings.hpp"

namespace perdix::wallet {
namespace {

constexpr size_t kHoldingsPerLookUp = 4096;

}  // namespace

void forEachHolding(const Owner& owner, const store::Tables& tables,
                    const std::function<void(const OutRef&, const Output&)>& visit) {
  for (const index::Label label : owner.holdingLabels()) {
    std::vector<FixedBytes<34>> keys;
    const auto lookUp = [&] {
      const auto found = tables.findAll(index::kUtxo, std::vector<ByteView>(keys.begin(), keys.end()));
      for (size_t i = 0; i < keys.size(); ++i) {
        const OutRef ref = index::outRefOf(keys[i]);
        if (!found[i]) throwLostOutput(ref);
        if (const Output output = decodeStoredOutput(*found[i]); owner.owns(output.address)) visit(ref, output);
      }
      keys.clear();
    };
    tables.scanPrefix(index::kHoldings, label.prefix(), [&](const store::Entry& entry) {
      keys.push_back(index::utxoKeyOfHolding(entry));
      if (keys.size() == kHoldingsPerLookUp) lookUp();
    });
    lookUp();
  }
}

}  // namespace perdix::wallet
