// Reads a file of real transactions with the outputs that they name (conformance/script-txs in the shared data). The
// benchmark times them, and the rules' tests check them.
//
// A file is a CBOR sequence: `[era, protocol, {language: cost model}]`, and then for each transaction
// `[slot, transaction, [spent outputs], [reference outputs]]`.
#pragma once

#include "cbor/reader.hpp"
#include "rules/context.hpp"

namespace perdix::api::bench {

/// The parameters that phase 1 reads, as mainnet had them in the shared data's run of that era, without cost models.
inline chain::ProtocolParams mainnetParams(chain::Era era) {
  using namespace chain;
  constexpr u32 kProtocols[] = {2, 3, 4, 5, 7, 9};
  ProtocolParams params;
  params.version.major = kProtocols[static_cast<size_t>(era) - static_cast<size_t>(Era::Shelley)];
  params.minFeeA = Lovelace{44};
  params.minFeeB = Lovelace{155'381};
  params.maxTxSize = 16'384;
  params.keyDeposit = Lovelace{2'000'000};
  params.poolDeposit = Lovelace{500'000'000};
  if (has(era, feature::kMinUtxoValue)) {
    params.minUtxoValue = Lovelace{1'000'000};
    return params;
  }
  const bool alonzo = has(era, feature::kCoinsPerUtxoWord);
  const bool conway = has(era, feature::kReferenceScriptCosts);
  params.coinsPerUtxoUnit = Lovelace{alonzo ? 34'482U : 4'310U};
  params.memoryPrice = {577, 10'000};
  params.stepPrice = {721, 10'000'000};
  params.maxTxExUnits = {alonzo ? 10'000'000U : 14'000'000U, 10'000'000'000};
  params.maxBlockExUnits = {alonzo ? 50'000'000U : 62'000'000U, conway ? 20'000'000'000U : 40'000'000'000U};
  params.maxValueSize = 5000;
  params.collateralPercentage = 150;
  params.maxCollateralInputs = 3;
  if (conway) params.refScriptCostPerByte = {15, 1};
  return params;
}

/// It borrows the file's bytes.
class ScriptTxFile {
 public:
  struct Entry {
    chain::Slot slot;
    chain::Tx tx;
    std::vector<chain::Output> inputs;
    std::vector<chain::Output> references;
  };

  /// `name` starts with the name of a public network.
  ScriptTxFile(std::string_view name, ByteView content) : environment_{genesis_, calendarOf(name)} {
    genesis_.network = name.starts_with("mainnet") ? 1 : 0;
    cbor::Reader in(content);
    const chain::Era era = readHeader(in);
    while (!in.atEnd()) {
      const cbor::Items record = in.record(4);
      entries_.push_back({chain::Slot{in.uint()}, chain::decodeTx(in.bytes(), era), readOutputs(in), readOutputs(in)});
      in.endRecord(record);
    }
  }
  ScriptTxFile(const ScriptTxFile&) = delete;
  ScriptTxFile& operator=(const ScriptTxFile&) = delete;

  std::span<const Entry> entries() const { return entries_; }

  /// The file has neither the outputs that are offered as collateral, nor the ledger's deposits and refunds.
  rules::TxContext contextOf(const Entry& entry) const {
    return {environment_, entry.tx,   {entry.inputs, {}, entry.references},
            effects_,     entry.slot, chain::Slot{UINT64_MAX}};
  }

 private:
  static chain::Calendar calendarOf(std::string_view name) {
    using chain::Epoch;
    if (name.starts_with("mainnet")) return {1'506'203'091'000, 21'600, 20'000, 432'000, 1000, Epoch{208}};
    if (name.starts_with("preprod")) return {1'654'041'600'000, 21'600, 20'000, 432'000, 1000, Epoch{4}};
    if (name.starts_with("preview")) return {1'666'656'000'000, 4320, 20'000, 86'400, 1000, Epoch{0}};
    throw Error(Fault::Input, format("{} is not named after a public network.", name));
  }

  chain::Era readHeader(cbor::Reader& in) {
    // The file numbers eras as a block stream does.
    constexpr u64 kAlonzo = 5, kConway = 7;
    const cbor::Items record = in.record(3);
    const u64 number = in.uint();
    if (number < kAlonzo || number > kConway) throw FormatError("transactions of an era without Plutus");
    const auto era = static_cast<chain::Era>(number - kAlonzo + static_cast<u64>(chain::Era::Alonzo));
    chain::ProtocolParams& params = environment_.params = mainnetParams(era);
    params.version.major = in.uintAs<u32>();
    for (cbor::Items languages = in.map(); in.next(languages);) {
      std::vector<i64>& model = params.costModels[in.uintAs<u8>()];
      for (cbor::Items costs = in.array(); in.next(costs);) model.push_back(in.int64());
    }
    in.endRecord(record);
    return era;
  }

  static std::vector<chain::Output> readOutputs(cbor::Reader& in) {
    std::vector<chain::Output> outputs;
    for (cbor::Items items = in.array(); in.next(items);) outputs.push_back(chain::decodeStoredOutput(in.bytes()));
    return outputs;
  }

  chain::Genesis genesis_;
  rules::Environment environment_;
  ledger::TxEffects effects_{};
  std::vector<Entry> entries_;
};

}  // namespace perdix::api::bench
