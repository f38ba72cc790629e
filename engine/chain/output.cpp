#include "chain/output.hpp"

#include "cbor/writer.hpp"
#include "chain/address.hpp"
#include "chain/decoder.hpp"
#include "crypto/hash.hpp"

namespace perdix::chain {
namespace {

using cbor::Type;

constexpr size_t kMaxAssetNameSize = 32;
constexpr u64 kEmbeddedCbor = 24;

/// The ledger addresses a value's tokens with 16-bit offsets.
bool fitsCompactForm(size_t policies, size_t assets) { return 44 * u64{assets} + 28 * u64{policies} <= 65535; }

bool fitsCompactForm(const std::vector<Asset>& assets) {
  size_t policies = 0;
  for (size_t i = 0; i < assets.size(); ++i) policies += i == 0 || !equal(assets[i].policy, assets[i - 1].policy);
  return fitsCompactForm(policies, assets.size());
}

ByteView readMultiAsset(Decoder& in, bool signedQuantities) {
  thread_local std::vector<std::string_view> policyStorage, nameStorage;
  std::vector<std::string_view>& policies = policyStorage;
  std::vector<std::string_view>& names = nameStorage;
  policies.clear();

  const u8* const start = in.position();
  size_t assets = 0;
  in.each(in.map(), [&] {
    const ByteView policy = in.bytes();
    if (policy.size() != sizeof(ScriptHash)) throwWrongSize(sizeof(ScriptHash), policy.size());
    policies.push_back(asText(policy));
    names.clear();
    assets += in.each(in.map(), [&] {
      const ByteView name = in.bytes();
      if (name.size() > kMaxAssetNameSize) malformed("an asset name of {} bytes", name.size());
      const bool zero = signedQuantities ? in.int64() == 0 : in.uint() == 0;
      if (!in.strict()) return;
      if (zero) malformed("an asset whose quantity is zero");
      names.push_back(asText(name));
    });
    in.requireSome(!names.empty(), "a policy's assets");
    in.requireDistinct(sortDistinct(names), "asset names");
  });
  const ByteView multiAsset = in.since(start);
  if (!fitsCompactForm(policies.size(), assets) && !fitsCompactForm(decodeAssets(multiAsset))) {
    malformed("a value with {} assets, which is too many", assets);
  }
  if (in.strict()) in.requireDistinct(sortDistinct(policies), "policies");
  return multiAsset;
}

ByteView readEmbedded(Decoder& in) {
  in.expectTag(kEmbeddedCbor);
  return in.bytes();
}

/// Reads an output. A stored one has been accepted once, so its parts are only found and not checked again.
template <bool Stored>
class OutputReader {
 public:
  explicit OutputReader(Decoder& in) : in_(in) {}

  Output read() {
    const u8* const start = in_.position();
    if (in_.peek() == Type::Map && in_.has(feature::kReferenceInputs)) {
      readMap();
    } else {
      readArray();
    }
    output_.raw = in_.since(start);
    return output_;
  }

 private:
  void readArray() {
    cbor::Items items = in_.array();
    if (!in_.next(items)) malformed("an output without an address");
    readAddress();
    if (!in_.next(items)) malformed("an output without a value");
    readValue();
    if (!in_.next(items)) return;
    if (in_.has(feature::kPlutus)) {
      readDatumHash();
      if (!in_.next(items)) return;
    }
    malformed("an output with too many items");
  }

  void readMap() {
    in_.fields("an output", keysFromTo(0, 3), keysOf({0, 1}), [this](u64 key) {
      switch (key) {
        case 0: return readAddress();
        case 1: return readValue();
        case 2: return readDatum();
        default: output_.referenceScript = decodeWhole(readEmbedded(in_), in_.era(), readScript);
      }
    });
  }

  void readAddress() {
    if constexpr (Stored) {
      output_.address = in_.peek() == Type::Array ? in_.skip() : in_.bytes();
    } else {
      output_.address = in_.bytes();
      checkAddress(output_.address, in_.era());
    }
  }

  void readValue() {
    if (in_.peek() != Type::Array || !in_.has(feature::kMultiAsset)) {
      output_.lovelace = in_.lovelace();
      return;
    }
    const cbor::Items record = in_.record(2);
    output_.lovelace = in_.lovelace();
    output_.assets = Stored ? in_.skip() : readMultiAsset(in_, false);
    in_.endRecord(record);
  }

  void readDatumHash() {
    output_.datumHash = in_.bytes();
    if (output_.datumHash.size() != sizeof(Hash32)) throwWrongSize(sizeof(Hash32), output_.datumHash.size());
  }

  void readDatum() {
    constexpr u8 kSizes[] = {2, 2};
    const auto [kind, record] = in_.choice("datum", kSizes);
    if (kind == 0) {
      readDatumHash();
    } else {
      output_.inlineDatum = readEmbedded(in_);
      if constexpr (!Stored) decodeWhole(output_.inlineDatum, in_.era(), readPlutusData);
    }
    in_.endRecord(record);
  }

  static Script readScript(Decoder& in) {
    constexpr u8 kSizes[] = {2, 2, 2, 2};
    const auto [kind, record] = in.choice("script", kSizes);
    const auto language = static_cast<ScriptLanguage>(kind);
    const Script script = language == ScriptLanguage::Native
                              ? Script{language, Stored ? in.skip() : readNativeScript(in)}
                              : readPlutusScript(in, language);
    in.endRecord(record);
    return script;
  }

  Decoder& in_;
  Output output_;
};

}  // namespace

ScriptHash Script::hash() const {
  const u8 prefix[] = {static_cast<u8>(language)};
  return crypto::blake2b224({prefix, bytes});
}

Script readPlutusScript(Decoder& in, ScriptLanguage language) {
  if (language > newestLanguage(in.era())) malformed("{} has no Plutus V{}", in.era(), static_cast<int>(language));
  return {language, in.bytes()};
}

std::vector<Asset> decodeAssets(ByteView multiAsset) {
  std::vector<Asset> assets;
  if (multiAsset.empty()) return assets;

  struct Group {
    ByteView policy;
    size_t first;
    size_t end;
  };
  thread_local std::vector<Group> groups;
  thread_local std::vector<Asset> listed, ofPolicy;
  groups.clear();
  listed.clear();
  Decoder in(multiAsset, kLatestEra);
  in.each(in.map(), [&] {
    const ByteView policy = in.bytes();
    const size_t first = listed.size();
    in.each(in.map(), [&] { listed.push_back({policy, in.bytes(), in.integer()}); });
    groups.push_back({policy, first, listed.size()});
  });
  // A policy that is named again loses all that it had. Each policy's names are sorted apart, since comparing the
  // policy again for each of them would take most of the time.
  sortDistinct(groups, [](const Group& group) { return asText(group.policy); });
  assets.reserve(listed.size());
  for (const Group& group : groups) {
    ofPolicy.assign(listed.data() + group.first, listed.data() + group.end);
    sortDistinct(ofPolicy, [](const Asset& asset) { return asText(asset.name); });
    std::ranges::copy_if(ofPolicy, std::back_inserter(assets), [](const Asset& asset) { return asset.quantity != 0; });
  }
  return assets;
}

ByteView readMint(Decoder& in) {
  Decoder ahead = in;
  cbor::Items policies = ahead.map();
  in.requireSome(ahead.next(policies), "minting");
  return readMultiAsset(in, true);
}

Output readOutput(Decoder& in) { return OutputReader<false>(in).read(); }

Output decodeStoredOutput(ByteView raw) {
  Decoder in(raw, kLatestEra);
  return OutputReader<true>(in).read();
}

Bytes encodeOutput(ByteView address, Lovelace lovelace) {
  return cbor::Writer().array(2).bytes(address).uint(lovelace).take();
}

}  // namespace perdix::chain
