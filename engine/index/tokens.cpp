#include "index/tokens.hpp"

#include "chain/decoder.hpp"

namespace perdix::index {
namespace {

/// The CIP-67 label 100, with which a reference token's name begins.
constexpr std::array<u8, 4> kReferenceLabel{0x00, 0x06, 0x43, 0xb0};
/// The number 721, as it ends in CBOR of any width.
constexpr std::string_view kNftMetadataLabel = "\x02\xd1";
/// This entry is not a token's. Its value is the `TokenIndex`.
constexpr FixedBytes<kTokenHolders.keySize> kMark{};

/// The same on mainnet, preprod and preview. The wallet has them too, in workers/wallet/tokens/handles.ts.
const std::array kHandlePolicies{Hash28::fromHex("f0ff48bbb7bbe9d59a40f1ce90e9e9d0ff5002ec48f232b49ca0fb9a"),
                                 Hash28::fromHex("6c32db33a422e0bc2cb535bb850b5a6e9a9572222056d6ddc9cbc26e")};

bool isHandlePolicy(ByteView policy) {
  return std::ranges::any_of(kHandlePolicies, [policy](const Hash28& known) { return equal(known, policy); });
}

bool isReferenceName(ByteView name) { return asText(name).starts_with(asText(kReferenceLabel)); }

}  // namespace

bool hasHolderEntries(ByteView policy, ByteView name) { return isHandlePolicy(policy) || isReferenceName(name); }

void indexTokenHolder(store::Batch& batch, const OutRef& ref, const Output& output, bool added) {
  if (output.assets.empty()) return;
  // `decodeAssets` would allocate and sort. An entry too many, as for a quantity of zero, does no harm.
  Decoder in(output.assets, kLatestEra);
  in.each(in.map(), [&] {
    const ByteView policy = in.bytes();
    const bool ofHandles = isHandlePolicy(policy);
    in.each(in.map(), [&] {
      const ByteView name = in.bytes();
      in.integer();
      if (!ofHandles && !isReferenceName(name)) return;
      const auto key = holdingKey(Label::token(policy, name), ref);
      added ? batch.insert(kTokenHolders, key, holdingValue(ref)) : batch.erase(kTokenHolders, key);
    });
  });
}

void forEachMintLabel(const Tx& tx, const std::function<void(Label)>& visit) {
  if (tx.mint.empty() || !tx.valid || asText(tx.auxiliary).find(kNftMetadataLabel) == std::string_view::npos) return;
  for (const auto& [policy, name, quantity] : decodeAssets(tx.mint)) {
    if (quantity > 0) visit(Label::token(policy, name));
  }
}

TokenIndex tokenIndexOf(const store::Tables& tables) {
  const std::optional<Bytes> mark = tables.find(kTokenHolders, kMark);
  return mark ? static_cast<TokenIndex>(mark->at(0)) : TokenIndex::Absent;
}

void markTokenIndex(store::Batch& batch, TokenIndex since) {
  batch.replace(kTokenHolders, kMark, numberKey<1>(static_cast<u8>(since)));
}

}  // namespace perdix::index
