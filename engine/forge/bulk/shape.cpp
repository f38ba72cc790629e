#include "forge/bulk/shape.hpp"

#include <set>
#include <unordered_map>

#include "base/zstd.hpp"
#include "cbor/reader.hpp"
#include "chain/address.hpp"

namespace perdix::forge::bulk {
namespace {

/// Inputs' ages are counted only after so many blocks of a run, since nothing can be known to be older before.
constexpr u64 kLongestAge = 1000;
constexpr size_t kFrameBytes = 1 << 20;
constexpr int kPackingLevel = 3;

}  // namespace

struct Shape::Run {
  struct Made {
    u64 block;
    ByteView address;
  };
  u64 blocks = 0;
  std::map<chain::OutRef, Made> outputs;
  /// How many transactions pay to each address.
  std::unordered_map<std::string_view, u64> payees;
};

void Shape::addRun(ByteView stream) {
  Run run;
  for (cbor::Reader reader(stream); !reader.atEnd(); ++run.blocks) {
    for (const chain::Tx& tx : chain::decodeBlock(reader.skip(), 1).txs) {
      addTx(tx);
      addUses(run, tx);
    }
  }
  totals_["blocks"] += run.blocks;
  totals_["rawBytes"] += stream.size();
  totals_["addresses"] += run.payees.size();
  std::vector<u64> counts;
  counts.reserve(run.payees.size());
  for (const auto& [address, count] : run.payees) counts.push_back(count);
  std::ranges::sort(counts, std::greater());
  counts.resize(10);
  totals_["paysBusiest"] += counts.front();
  totals_["paysTenth"] += counts.back();
  for (size_t at = 0; at < stream.size(); at += kFrameBytes) {
    const ByteView frame = stream.subspan(at, std::min(kFrameBytes, stream.size() - at));
    totals_["packedBytes"] += zstd::compress(frame, kPackingLevel).size();
  }
}

Json Shape::totals() {
  Json json = Json::object();
  for (const auto& [name, total] : totals_) json.add(std::string(name), total);
  std::ranges::sort(txSizes_);
  for (const size_t centile : {50, 90, 99}) {
    if (!txSizes_.empty()) json.add(format("txBytes{}", centile), txSizes_[(txSizes_.size() - 1) * centile / 100]);
  }
  return json;
}

void Shape::addTx(const chain::Tx& tx) {
  txSizes_.push_back(tx.size);
  totals_["transactions"] += 1;
  totals_["inputs"] += tx.spent().size();
  totals_["outputs"] += tx.produced().size();
  totals_["witnesses"] += tx.witnesses.keys.size() + tx.witnesses.bootstraps.size();
  totals_["redeemers"] += tx.witnesses.redeemers.size();
  totals_["stateChanges"] += tx.certificates.size() + tx.withdrawals.size();
  totals_["metadataBytes"] += tx.auxiliary.size();
  totals_["datumBytes"] += tx.witnesses.rawDatums.size() + tx.witnesses.rawRedeemers.size();
  for (const chain::Redeemer& redeemer : tx.witnesses.redeemers)
    totals_["megasteps"] += redeemer.budget.steps / 1'000'000;
  for (const chain::Script& script : tx.witnesses.scripts) totals_["scriptBytes"] += script.bytes.size();
  for (const chain::Output& output : tx.produced()) {
    totals_["outputBytes"] += output.raw.size();
    totals_["datumBytes"] += output.inlineDatum.size();
    totals_["tokens"] += chain::decodeAssets(output.assets).size();
  }
}

void Shape::addUses(Run& run, const chain::Tx& tx) {
  const bool settled = run.blocks >= kLongestAge;
  std::set<std::string_view> addresses;
  auto index = static_cast<u16>(tx.firstProducedIndex());
  for (const chain::Output& output : tx.produced()) {
    run.outputs[{tx.id, index++}] = {run.blocks, output.address};
    if (addresses.insert(asText(output.address)).second) ++run.payees[asText(output.address)];
  }
  for (const chain::OutRef& input : tx.spent()) {
    const auto made = run.outputs.extract(input);
    if (made) addresses.insert(asText(made.mapped().address));
    if (!settled) continue;
    const u64 age = made ? run.blocks - made.mapped().block : kLongestAge + 1;
    totals_["agedInputs"] += 1;
    totals_["within10"] += age <= 10 ? 1 : 0;
    totals_["within100"] += age <= 100 ? 1 : 0;
    totals_["within1000"] += age <= kLongestAge ? 1 : 0;
  }
  std::set<chain::Credential> credentials;
  for (const std::string_view bytes : addresses) {
    const chain::Address address = chain::Address::parse(asBytes(bytes));
    credentials.insert(address.payment);
    if (address.stake) credentials.insert(*address.stake);
  }
  totals_["credentials"] += credentials.size();
}

}  // namespace perdix::forge::bulk
